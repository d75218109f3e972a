//! One program, compiled against RustCrypto's `sm2` and against this crate.

mod ours {
    use {shangmi_sm2 as sm2, shangmi_sm3 as sm3};
    include!("compat/program.rs");
}

mod theirs {
    use {rustcrypto_sm2 as sm2, rustcrypto_sm3 as sm3};
    include!("compat/program.rs");
}

#[test]
fn a_program_for_rustcryptos_crate_gives_the_same_output() {
    for seed in 0..3 {
        let (ours, theirs) = (ours::run(seed).unwrap(), theirs::run(seed).unwrap());
        assert_eq!(ours.len(), theirs.len());
        for (ours, theirs) in ours.iter().zip(&theirs) {
            assert_eq!(ours, theirs);
        }
    }
}
