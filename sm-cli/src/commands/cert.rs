//! `cert request`, `cert issue` and `cert verify`.

use crate::{
    credentials::{
        certificates::{Roots, Use},
        id::{Id, IdBytes},
        identities, keys,
        password::Password,
    },
    failure::{About, Failure, Result},
    files::{
        input::{Input, SMALL},
        output::Out,
    },
};
use clap::{ArgGroup, Args, Subcommand, ValueEnum, value_parser};
use shangmi_sm2::DEFAULT_ID;
use sm_pki::{
    Certificate, Name,
    issue::{self, CertificateBuilder, RequestBuilder},
};
use std::{
    slice,
    time::{Duration, SystemTime},
};

/// Request, issue or check a certificate
#[derive(Subcommand)]
pub(crate) enum Cert {
    Request(Request),
    Issue(Issue),
    Verify(Verify),
}

/// Write a request for a certificate (PKCS #10)
#[derive(Args)]
#[command(after_help = "\
Example:
  shangmi cert request --key shop.key --subject 'CN=Shop,C=CN' --host shop.example --out shop.csr")]
pub(crate) struct Request {
    /// The private key
    #[arg(long, value_name = "FILE")]
    key: Input,
    #[command(flatten)]
    password: Password,
    /// The name to ask for, most specific part first
    #[arg(long, value_name = "NAME")]
    subject: Name,
    /// A DNS name or an IP address to ask for. It may be repeated
    #[arg(long)]
    host: Vec<String>,
    #[command(flatten)]
    id: Id,
    #[command(flatten)]
    out: Out,
}

/// Issue a certificate, for a request or a key
#[derive(Args)]
#[command(
    group = ArgGroup::new("applicant").args(["request", "key"]).required(true),
    group = ArgGroup::new("issuer").args(["ca", "self_signed"]).required(true),
    after_help = "\
Examples:
  shangmi cert issue --self-signed --key ca.key --subject 'CN=Test Root' --role ca --out ca.pem
  shangmi cert issue --request shop.csr --ca ca.key --ca-cert ca.pem --role signing --out shop.pem"
)]
pub(crate) struct Issue {
    /// A request, whose signature is checked. Its subject and hosts are the defaults
    #[arg(long, value_name = "FILE")]
    request: Option<Input>,
    /// The ID under which the request is signed
    #[arg(long, value_name = "ID", value_parser = IdBytes::parser(), default_value = DEFAULT_ID)]
    request_id: IdBytes,
    /// The key to certify, in place of a request
    #[arg(long, value_name = "FILE", requires = "subject")]
    key: Option<Input>,
    /// Whose certificate it is, most specific part first
    #[arg(long, value_name = "NAME")]
    subject: Option<Name>,
    /// A DNS name or an IP address that it is for. It may be repeated
    #[arg(long)]
    host: Vec<String>,
    /// What its key may do
    #[arg(long)]
    role: Role,
    /// How long it is valid [default: a year, or ten for a CA]
    #[arg(long, value_parser = value_parser!(u64).range(1..=36_500))]
    days: Option<u64>,
    /// The CA's keystore, or its lone key with --ca-cert
    #[arg(long, visible_alias = "ca-key", value_name = "FILE")]
    ca: Option<Input>,
    /// The CA's certificate
    #[arg(long, value_name = "FILE", conflicts_with = "self_signed")]
    ca_cert: Vec<Input>,
    /// Sign it with the private key of --key
    #[arg(long, conflicts_with = "request")]
    self_signed: bool,
    #[command(flatten)]
    password: Password,
    #[command(flatten)]
    id: Id,
    #[command(flatten)]
    out: Out,
}

#[derive(Clone, Copy, ValueEnum)]
enum Role {
    /// Sign certificates and CRLs
    Ca,
    /// Sign messages and handshakes
    Signing,
    /// Receive envelopes and exchange keys
    Encryption,
    /// Sign and encrypt
    Both,
}

/// Find a valid path from a certificate to a root, and print it
#[derive(Args)]
#[command(after_help = "\
Examples:
  shangmi cert verify bank.cer --roots root.pem --untrusted chain.p7b --crl ca.crl
  shangmi cert verify server.pem --roots root.pem --host bank.example")]
pub(crate) struct Verify {
    /// The certificate, with any issuers. If the file has several leaves, all must pass
    leaf: Input,
    #[command(flatten)]
    roots: Roots,
    /// What its key usage must allow
    #[arg(long, default_value = "any")]
    purpose: Purpose,
    /// Check that it may sign handshakes as the server of this DNS name or IP address
    #[arg(long, conflicts_with = "purpose")]
    host: Option<String>,
    #[command(flatten)]
    id: Id,
    #[command(flatten)]
    out: Out,
}

#[derive(Clone, Copy, ValueEnum)]
enum Purpose {
    Any,
    Signing,
    Encryption,
    Client,
}

impl Cert {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Request(command) => command.run(),
            Self::Issue(command) => command.run(),
            Self::Verify(command) => command.run(),
        }
    }
}

impl Request {
    fn run(self) -> Result<()> {
        let key = keys::software_key(&self.key, &self.password)?;
        let builder = RequestBuilder::new(self.subject).with_id(self.id.bytes());
        let builder = self
            .host
            .iter()
            .fold(builder, |it, host| it.with_host(host));
        let request = builder.sign(&key).about("the new request")?;
        self.out.write(request.to_pem())
    }
}

impl Issue {
    fn run(self) -> Result<()> {
        let certificate = match (&self.request, &self.key, &self.subject, &self.ca) {
            (None, Some(key), Some(subject), None) => {
                let key = keys::software_key(key, &self.password)?;
                self.builder(subject, &[]).self_sign(&key)
            }
            (None, Some(key), Some(subject), Some(ca)) => {
                let wanted = match self.role {
                    Role::Encryption => Use::Encryption,
                    _ => Use::Signing,
                };
                let key = keys::public_key(key, wanted, &self.password)?;
                self.builder(subject, &[]).issue(&key, &self.issuer(ca)?)
            }
            (Some(file), _, subject, Some(ca)) => {
                let request = sm_pki::Request::read(&file.read(SMALL)?).about(file)?;
                let key = request.verify(&self.request_id).about(file)?;
                let subject = subject.as_ref().unwrap_or(request.subject());
                let builder = self.builder(subject, &request.hosts());
                builder.issue(&key, &self.issuer(ca)?)
            }
            _ => {
                return Err(Failure::Usage(
                    "give --request, or --key and --subject".into(),
                ));
            }
        };
        self.out
            .write(certificate.about("the new certificate")?.to_pem())
    }

    fn issuer(&self, ca: &Input) -> Result<sm_pki::Identity> {
        let store = identities::read(slice::from_ref(ca), &self.ca_cert, &self.password)?;
        keys::choose(&store, Use::Signing).cloned().about(ca)
    }

    fn builder(&self, subject: &Name, requested_hosts: &[String]) -> CertificateBuilder {
        let role = match self.role {
            Role::Ca => issue::Role::Ca,
            Role::Signing => issue::Role::Signing,
            Role::Encryption => issue::Role::Encryption,
            Role::Both => issue::Role::SigningAndEncryption,
        };
        let mut builder = CertificateBuilder::new(subject.clone(), role).with_id(self.id.bytes());
        if let Some(days) = self.days {
            // From five minutes ago, as by default, for a peer whose clock is behind.
            let start = SystemTime::now() - Duration::from_secs(300);
            builder = builder.with_validity(start, start + Duration::from_secs(days * 86_400));
        }
        let hosts = match self.host.is_empty() {
            true => requested_hosts,
            false => &self.host,
        };
        hosts.iter().fold(builder, |it, host| it.with_host(host))
    }
}

impl Verify {
    fn run(self) -> Result<()> {
        let data = self.leaf.read(SMALL)?;
        let all = Certificate::read_all(&data).about(&self.leaf)?;
        let leaves = Certificate::read(&data).map_or_else(|_| all.clone(), |leaf| vec![leaf]);
        let trust = self.roots.trust()?.with_id(self.id.bytes());
        let purpose = match (&self.host, self.purpose) {
            (Some(host), _) => sm_pki::Purpose::Server(host),
            (_, Purpose::Any) => sm_pki::Purpose::Any,
            (_, Purpose::Signing) => sm_pki::Purpose::Signing,
            (_, Purpose::Encryption) => sm_pki::Purpose::Encryption,
            (_, Purpose::Client) => sm_pki::Purpose::Client,
        };
        // Beside several leaves, the CAs are there to be built on.
        let has_end_entity = leaves.iter().any(|leaf| !leaf.is_ca());
        let mut text = String::new();
        for leaf in leaves.iter().filter(|it| !it.is_ca() || !has_end_entity) {
            text += "The certificate is valid, by this path:\n";
            for certificate in trust.verify(leaf, &all, purpose).about(&self.leaf)? {
                text += &format!("  {certificate}\n");
            }
        }
        self.out.write(text)
    }
}
