//! Alerts (6.4.3).

use std::fmt;

/// Why one side ended a connection, as it told the other. `Display` gives the standard's name.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub struct Alert(pub(crate) u8);

pub(crate) const WARNING: u8 = 1;
pub(crate) const FATAL: u8 = 2;

macro_rules! alerts {
    ($($code:literal $name:ident,)*) => {
        impl Alert {
            $(
                #[doc = concat!("Alert ", $code, ".")]
                pub const $name: Self = Self($code);
            )*

            /// Its number on the wire.
            pub fn code(self) -> u8 {
                self.0
            }
        }

        impl fmt::Display for Alert {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.0 {
                    $($code => f.write_str(&stringify!($name).to_lowercase()),)*
                    code => write!(f, "number {code}"),
                }
            }
        }
    };
}

alerts! {
    0 CLOSE_NOTIFY,
    10 UNEXPECTED_MESSAGE,
    20 BAD_RECORD_MAC,
    21 DECRYPTION_FAILED,
    22 RECORD_OVERFLOW,
    30 DECOMPRESSION_FAILURE,
    40 HANDSHAKE_FAILURE,
    42 BAD_CERTIFICATE,
    43 UNSUPPORTED_CERTIFICATE,
    44 CERTIFICATE_REVOKED,
    45 CERTIFICATE_EXPIRED,
    46 CERTIFICATE_UNKNOWN,
    47 ILLEGAL_PARAMETER,
    48 UNKNOWN_CA,
    49 ACCESS_DENIED,
    50 DECODE_ERROR,
    51 DECRYPT_ERROR,
    70 PROTOCOL_VERSION,
    71 INSUFFICIENT_SECURITY,
    80 INTERNAL_ERROR,
    90 USER_CANCELED,
    100 NO_RENEGOTIATION,
    110 UNSUPPORTED_EXTENSION,
    112 UNRECOGNIZED_NAME,
    120 NO_APPLICATION_PROTOCOL,
    200 UNSUPPORTED_SITE2SITE,
    201 NO_AREA,
    202 UNSUPPORTED_AREATYPE,
    203 BAD_IBCPARAM,
    204 UNSUPPORTED_IBCPARAM,
    205 IDENTITY_NEED,
}

impl fmt::Debug for Alert {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Alert({self})")
    }
}
