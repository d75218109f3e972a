//! An RFC 8998 server on loopback, which echoes one line to each client.
//!
//! It makes its own certificates and prints the root, for the `client` example to trust:
//!
//! ```text
//! cargo run -p sm-rustls --example server 4433 > root.pem
//! ```

mod common;

use rustls::ServerConnection;
use std::process::ExitCode;

fn main() -> ExitCode {
    common::main(|port| {
        let config = common::sm_config()?;
        common::serve(port, |_| Ok(ServerConnection::new(config.clone())?))
    })
}
