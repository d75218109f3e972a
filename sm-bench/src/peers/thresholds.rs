//! The values of the JSON keys `required`, `required_without_gfni`, `goal` and `verdict`, which
//! programs may read and no table shows.

use crate::report::{Cell, Unit};

/// The four cells for a row with this `ratio` to its fastest rival.
pub(super) fn cells(key: &str, ratio: f64, rival_uses_gfni: bool) -> [Cell; 4] {
    let (usual, goal, is_bulk_sm4) = match key {
        "sm4-ctr" | "sm4-cbc-decrypt" | "sm4-ecb" => (1.6, 2.3, true),
        "sm4-xts" => (1.8, 2.8, true),
        "sm4-gcm-seal-16k" | "sm4-gcm-open-16k" => (1.5, 2.2, true),
        "sm4-gcm-seal-1k" => (1.3, 2.0, false),
        "sm4-gcm-seal-64" => (1.2, 1.8, false),
        "sm4-cbc-encrypt" => (1.0, 1.25, false),
        "sm4-ccm-seal" => (1.3, 1.7, false),
        "sm3-16k" | "sm3-64" => (1.0, 1.2, false),
        "sm3-many" => (2.5, 3.5, false),
        "kdf" => (1.25, 1.7, false),
        "sm2-keygen" | "sm2-encrypt-1m" | "sm2-decrypt-1m" => (1.4, 2.0, false),
        "sm2-sign" => (2.0, 3.0, false),
        "sm2-verify" => (1.35, 1.7, false),
        "sm2-verify-prepared" => (4.0, 7.0, false),
        "sm2-encrypt-32" | "sm2-decrypt-32" => (1.15, 1.4, false),
        "sm2-exchange" => (1.4, 1.8, false),
        _ => (1.0, 1.0, false),
    };
    let relaxed = is_bulk_sm4 && rival_uses_gfni;
    let required = if relaxed { 1.2 } else { usual };
    let verdict = match ratio {
        _ if ratio >= goal => "goal",
        _ if ratio >= required => "met",
        _ => "short",
    };
    [
        Unit::Ratio.cell(required),
        Unit::Ratio.optional(relaxed.then_some(usual)),
        Unit::Ratio.cell(goal),
        Cell::text(verdict),
    ]
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_bulk_row_whose_rival_uses_gfni_gets_the_lower_threshold() {
        for (key, ratio, gfni, expected) in [
            ("sm4-ecb", 1.25, true, ["1.20×", "1.60×", "2.30×", "met"]),
            ("sm4-ecb", 1.25, false, ["1.60×", "-", "2.30×", "short"]),
            ("sm4-ccm-seal", 1.75, true, ["1.30×", "-", "1.70×", "goal"]),
        ] {
            assert_eq!(
                super::cells(key, ratio, gfni).map(|cell| cell.to_string()),
                expected
            );
        }
    }
}
