//! The object identifiers of X.509, CMS and PKCS #12, beside those that sm2 shares.

pub(crate) use sm_formats::oid::*;

macro_rules! oids {
    ($($name:ident = $dotted:literal;)*) => {
        $(pub(crate) const $name: ObjectIdentifier = oid($dotted);)*
    };
}

oids! {
    // Names and extensions (RFC 5280).
    COMMON_NAME = "2.5.4.3";
    EMAIL_ADDRESS = "1.2.840.113549.1.9.1";
    KEY_ID = "2.5.29.14";
    KEY_USAGE = "2.5.29.15";
    ALT_NAMES = "2.5.29.17";
    BASIC_CONSTRAINTS = "2.5.29.19";
    CRL_NUMBER = "2.5.29.20";
    DELTA_CRL = "2.5.29.27";
    ISSUING_POINT = "2.5.29.28";
    NAME_CONSTRAINTS = "2.5.29.30";
    CRL_POINTS = "2.5.29.31";
    POLICIES = "2.5.29.32";
    AUTHORITY_KEY_ID = "2.5.29.35";
    EXTENDED_KEY_USAGE = "2.5.29.37";
    ANY_PURPOSE = "2.5.29.37.0";
    SERVER_AUTH = "1.3.6.1.5.5.7.3.1";
    CLIENT_AUTH = "1.3.6.1.5.5.7.3.2";

    // Content types (RFC 2315).
    DATA = "1.2.840.113549.1.7.1";
    SIGNED_DATA = "1.2.840.113549.1.7.2";
    ENVELOPED_DATA = "1.2.840.113549.1.7.3";
    SIGNED_AND_ENVELOPED_DATA = "1.2.840.113549.1.7.4";
    ENCRYPTED_DATA = "1.2.840.113549.1.7.6";

    // Key transport. The first is SM2's key exchange, which some write by mistake.
    SM2_EXCHANGE = "1.2.156.10197.1.301.2";
    SM2_ENCRYPTION_WITH_SM3 = "1.2.156.10197.1.301.3.2.1";

    // Attributes (RFC 2985), and CFCA's own.
    CONTENT_TYPE = "1.2.840.113549.1.9.3";
    MESSAGE_DIGEST = "1.2.840.113549.1.9.4";
    SIGNING_TIME = "1.2.840.113549.1.9.5";
    CHALLENGE_PASSWORD = "1.2.840.113549.1.9.7";
    EXTENSION_REQUEST = "1.2.840.113549.1.9.14";
    FRIENDLY_NAME = "1.2.840.113549.1.9.20";
    LOCAL_KEY_ID = "1.2.840.113549.1.9.21";
    CFCA_TEMPORARY_KEY = "1.2.840.113549.1.9.63";

    // PKCS #12 (RFC 7292 and RFC 9579).
    X509_CERTIFICATE = "1.2.840.113549.1.9.22.1";
    KEY_BAG = "1.2.840.113549.1.12.10.1.1";
    SHROUDED_KEY_BAG = "1.2.840.113549.1.12.10.1.2";
    CERTIFICATE_BAG = "1.2.840.113549.1.12.10.1.3";
    SAFE_CONTENTS_BAG = "1.2.840.113549.1.12.10.1.6";
    PBE_3DES = "1.2.840.113549.1.12.1.3";
    PBE_RC2_128 = "1.2.840.113549.1.12.1.5";
    PBE_RC2_40 = "1.2.840.113549.1.12.1.6";
    PBMAC1 = "1.2.840.113549.1.5.14";
    SHA1 = "1.3.14.3.2.26";
    SHA256 = "2.16.840.1.101.3.4.2.1";
    SHA384 = "2.16.840.1.101.3.4.2.2";
    SHA512 = "2.16.840.1.101.3.4.2.3";
}

/// What the usual attributes of a name are called in text.
pub(crate) const NAME_LABELS: [(ObjectIdentifier, &str); 11] = [
    (COMMON_NAME, "CN"),
    (oid("2.5.4.5"), "serialNumber"),
    (oid("2.5.4.6"), "C"),
    (oid("2.5.4.7"), "L"),
    (oid("2.5.4.8"), "ST"),
    (oid("2.5.4.9"), "STREET"),
    (oid("2.5.4.10"), "O"),
    (oid("2.5.4.11"), "OU"),
    (oid("0.9.2342.19200300.100.1.1"), "UID"),
    (oid("0.9.2342.19200300.100.1.25"), "DC"),
    (EMAIL_ADDRESS, "emailAddress"),
];
