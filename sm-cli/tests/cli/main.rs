//! Runs the binary as a user does.

mod diagnose_ciphertext;
mod diagnose_signature;
mod diagnose_sm4;
mod folder;
mod inspect;
mod keys;
mod manners;
#[cfg(unix)]
mod manual;
mod network;
mod pki;
mod printed;
mod sm2;
mod sm4;
mod text;
