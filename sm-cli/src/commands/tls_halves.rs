//! A rustls client in two halves, so that one thread can read while another writes.
//!
//! The connection is never locked during a call on the socket, and only the writing half sends.

use rustls::ClientConnection;
use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::TcpStream,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

type Shared = Arc<Mutex<ClientConnection>>;

fn lock(shared: &Shared) -> MutexGuard<'_, ClientConnection> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct ReadHalf(Shared, BufReader<TcpStream>);
pub(super) struct WriteHalf(Shared, TcpStream);

pub(super) fn split(
    connection: ClientConnection,
    socket: TcpStream,
) -> io::Result<(ReadHalf, WriteHalf)> {
    let shared = Shared::new(connection.into());
    let reader = ReadHalf(shared.clone(), BufReader::new(socket.try_clone()?));
    Ok((reader, WriteHalf(shared, socket)))
}

impl Read for ReadHalf {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match lock(&self.0).reader().read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                result => return result,
            }
            let mut received = self.1.fill_buf()?;
            let mut connection = lock(&self.0);
            let count = connection.read_tls(&mut received)?;
            self.1.consume(count);
            connection.process_new_packets().map_err(io::Error::other)?;
        }
    }
}

impl WriteHalf {
    /// Sends close_notify.
    pub(super) fn close(&mut self) -> io::Result<()> {
        lock(&self.0).send_close_notify();
        self.flush()
    }
}

impl Write for WriteHalf {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        let count = lock(&self.0).writer().write(data)?;
        self.flush().map(|()| count)
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut records = Vec::new();
        while lock(&self.0).write_tls(&mut records)? > 0 {}
        self.1.write_all(&records)
    }
}
