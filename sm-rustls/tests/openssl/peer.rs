//! A connection between rustls and OpenSSL, with either in either role.

use crate::common::{Pki, SUITES, client, server};
use livekit::{Process, TIMEOUT, poll, program};
use rustls::{ClientConfig, Connection, Error, ServerConfig, SupportedCipherSuite};
use std::{
    fs,
    io::{Read, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    sync::Arc,
};
use tempfile::TempDir;

/// The part that rustls plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Client,
    Server,
}

pub(crate) const ROLES: [Role; 2] = [Role::Client, Role::Server];

/// Runs `test` with both suites in both roles.
pub(crate) fn in_every_setting(test: impl Fn(Setting)) {
    for role in ROLES {
        for suite in SUITES {
            println!("rustls as {role:?} with {suite:?}");
            test(Setting::new(&Pki::new(), role, suite));
        }
    }
}

pub(crate) fn suite_name(suite: SupportedCipherSuite) -> &'static str {
    match u16::from(suite.suite()) {
        0x00c6 => "TLS_SM4_GCM_SM3",
        _ => "TLS_SM4_CCM_SM3",
    }
}

/// Both sides' configurations. Each side checks the other's certificate.
pub(crate) struct Setting {
    pub(crate) role: Role,
    pub(crate) suite: SupportedCipherSuite,
    /// Where OpenSSL runs, with `root.pem`, and its own `cert.pem` and `key.der`.
    pub(crate) folder: TempDir,
    client: Arc<ClientConfig>,
    server: Arc<ServerConfig>,
    post_quantum_client: ClientConfig,
}

impl Setting {
    pub(crate) fn new(pki: &Pki, role: Role, suite: SupportedCipherSuite) -> Self {
        let theirs = match role {
            Role::Client => &pki.server,
            Role::Server => &pki.client,
        };
        let folder = TempDir::new().unwrap();
        let write = |name, data: &[u8]| fs::write(folder.path().join(name), data).unwrap();
        write("root.pem", pki.root.certificate_pem().unwrap().as_bytes());
        write("cert.pem", theirs.certificate_pem().unwrap().as_bytes());
        write("key.der", theirs.key_der().unwrap().secret_der());
        Self {
            role,
            suite,
            folder,
            client: pki.client_config(suite).into(),
            server: pki.server_config().into(),
            post_quantum_client: pki.client_with(sm_rustls::post_quantum_provider()),
        }
    }

    /// With a client that prefers the hybrid group, and sends both shares.
    pub(crate) fn post_quantum(mut self) -> Self {
        self.post_quantum_client.kx_selector = sm_rustls::BOTH_KEY_SHARES;
        self.client = self.post_quantum_client.clone().into();
        self
    }

    /// Starts OpenSSL, with `options` after the usual ones.
    pub(crate) fn start(&self, command: &str, options: &str) -> Process {
        let arguments = format!(
            "{command} -tls1_3 -ciphersuites {} -groups curveSM2 -sigalgs sm2sig_sm3 \
             -cert cert.pem -key key.der -verifyCAfile root.pem -verify_return_error {options}",
            suite_name(self.suite),
        );
        Process::start(program("SM_OPENSSL4", &arguments).current_dir(&self.folder))
    }

    /// Starts OpenSSL and connects to it. The handshake is still to come.
    pub(crate) fn connect(&self, options: &str) -> (Link, Process) {
        if self.role == Role::Client {
            let peer = self.start("s_server -accept 127.0.0.1:0 -naccept 1 -Verify 1", options);
            return (self.dial(&peer), peer);
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap();
        let command = format!("s_client -connect {address} -verify_hostname localhost");
        let peer = self.start(&command, options);
        let Some((socket, _)) = poll(|| listener.accept().ok()) else {
            panic!("OpenSSL did not connect: {}", peer.expect(""));
        };
        (Link::new(server(self.server.clone()), socket), peer)
    }

    /// Connects to a running `s_server`.
    pub(crate) fn dial(&self, peer: &Process) -> Link {
        let port = peer.expect("ACCEPT 127.0.0.1:").parse().unwrap();
        let socket = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
        Link::new(client(self.client.clone()), socket)
    }
}

/// Our end. It reads a record at a time, so that a test can damage one.
pub(crate) struct Link {
    pub(crate) tls: Connection,
    /// What happens to the next record that arrives.
    pub(crate) damage: Option<fn(&mut [u8])>,
    socket: TcpStream,
}

impl Link {
    fn new(tls: Connection, socket: TcpStream) -> Self {
        socket.set_nonblocking(false).unwrap();
        socket.set_nodelay(true).unwrap();
        socket.set_read_timeout(Some(TIMEOUT)).unwrap();
        socket.set_write_timeout(Some(TIMEOUT)).unwrap();
        Self {
            tls,
            damage: None,
            socket,
        }
    }

    fn flush(&mut self) {
        while self.tls.wants_write() {
            self.tls.write_tls(&mut self.socket).unwrap();
        }
    }

    /// Sends what is waiting, and takes in one record. After an error it sends the alert.
    pub(crate) fn step(&mut self) -> Result<(), Error> {
        self.flush();
        let mut record = vec![0; 5];
        self.socket.read_exact(&mut record).unwrap();
        record.resize(
            5 + usize::from(u16::from_be_bytes([record[3], record[4]])),
            0,
        );
        self.socket.read_exact(&mut record[5..]).unwrap();
        if let Some(damage) = self.damage.take() {
            damage(&mut record);
        }
        let mut rest = &record[..];
        while !rest.is_empty() {
            self.tls.read_tls(&mut rest).unwrap();
        }
        let outcome = self.tls.process_new_packets().map(drop);
        if outcome.is_err() {
            // OpenSSL may have hung up, if the error is its own alert.
            let _ = self.tls.write_tls(&mut self.socket);
        }
        outcome
    }

    pub(crate) fn handshake(&mut self) -> Result<(), Error> {
        while self.tls.is_handshaking() {
            self.step()?;
        }
        self.flush();
        Ok(())
    }

    pub(crate) fn send(&mut self, data: &[u8]) {
        for part in data.chunks(32_768) {
            self.tls.writer().write_all(part).unwrap();
            self.flush();
        }
    }

    pub(crate) fn receive(&mut self, length: usize) -> Result<Vec<u8>, Error> {
        let (mut data, mut filled) = (vec![0; length], 0);
        while filled < length {
            self.step()?;
            filled += self.tls.reader().read(&mut data[filled..]).unwrap_or(0);
        }
        Ok(data)
    }

    /// Trades a line in each direction. `tag` tells it from earlier ones.
    #[track_caller]
    pub(crate) fn assert_talks_to(&mut self, peer: &mut Process, tag: &str) {
        self.send(format!("from rustls, {tag}\n").as_bytes());
        peer.expect(&format!("from rustls, {tag}"));
        let line = format!("from OpenSSL, {tag}\n");
        peer.type_in(&line);
        assert_eq!(self.receive(line.len()).unwrap(), line.as_bytes());
    }

    pub(crate) fn close(&mut self) {
        self.tls.send_close_notify();
        self.flush();
    }
}
