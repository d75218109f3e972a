//! What open connections cost. `sm-bench/update-docs.py` reads what this prints.

use crate::{
    files::{Files, HOST},
    socket::{Stream, impatient},
};
use allocation_counter::measure;
use sm_tlcp::{ClientAuth, ClientConfig, ServerConfig};
use std::{
    io::{self, Read, Write},
    net::{Ipv4Addr, SocketAddr, TcpStream},
    thread,
    time::Duration,
};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt},
    net::TcpListener,
    runtime,
    sync::oneshot,
};

const CONNECTIONS: usize = 1000;

async fn echo(config: ServerConfig, socket: tokio::net::TcpStream) -> io::Result<()> {
    socket.set_nodelay(true)?;
    let mut stream = sm_tlcp::tokio::Stream::accept(&config, socket).await?;
    while let data @ [_, ..] = stream.fill_buf().await? {
        let data = data.to_vec();
        stream.consume(data.len());
        stream.write_all(&data).await?;
        stream.flush().await?;
    }
    Ok(())
}

/// Sends a full record, so that every buffer grows, and reads it back.
fn exercise(stream: &mut Stream) {
    let (data, mut echo) = ([7; 1 << 14], [0; 1 << 14]);
    stream.write_all(&data).unwrap();
    stream.read_exact(&mut echo).unwrap();
    assert!(echo == data);
}

/// Opens them all, shows that each still works, and gives them with the heap that they hold.
fn open_all(config: &ClientConfig, address: SocketAddr) -> (Vec<Stream>, i64) {
    let mut streams = Vec::new();
    let heap = measure(|| {
        streams.reserve_exact(CONNECTIONS);
        for _ in 0..CONNECTIONS {
            let socket = impatient(TcpStream::connect(address).unwrap()).unwrap();
            streams.push(Stream::connect(config, HOST, socket).unwrap());
        }
        streams.iter_mut().for_each(exercise);
    });
    (streams, heap.bytes_current)
}

/// The heap bytes of one connection, to the client and to the server. Each has a thread of its own,
/// and the allocator counts by thread.
fn cost(client: ClientConfig, server: ServerConfig) -> [i64; 2] {
    let runtime = runtime::Builder::new_current_thread()
        .enable_io()
        .build()
        .unwrap();
    let listener = runtime
        .block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, 0)))
        .unwrap();
    let address = listener.local_addr().unwrap();
    let (finished, is_finished) = oneshot::channel::<()>();
    let clients = thread::spawn(move || {
        let _dropped_even_by_a_panic = finished;
        open_all(&client, address)
    });
    runtime.spawn(async move {
        while let Ok((socket, _)) = listener.accept().await {
            tokio::spawn(echo(server.clone(), socket));
        }
    });
    let heap = measure(|| drop(runtime.block_on(is_finished)));
    assert_eq!(runtime.metrics().num_alive_tasks(), 1 + CONNECTIONS);
    [clients.join().unwrap().1, heap.bytes_current].map(|bytes| bytes / CONNECTIONS as i64)
}

#[test]
fn a_thousand_idle_connections_keep_no_record_buffers() {
    let files = Files::new();
    for (kind, server) in [
        ("ECC", files.server_with(ClientAuth::none())),
        ("ECDHE with client certificates", files.server()),
    ] {
        // Without a session to share, each connection has its own copy of the peer's certificates.
        let server = server.with_sessions(0, Duration::ZERO);
        let [client, server] = cost(files.client(), server);
        println!("\nmemory of {kind}: client {client} B, server {server} B");
        assert!(client.max(server) < 1 << 14);
    }
}
