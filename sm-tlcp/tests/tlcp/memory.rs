//! What a peer can make us hold.

use crate::{
    common::*,
    puppet::{HANDSHAKE, frame, vector},
};
use allocation_counter::measure;
use sm_tlcp::{Handshake, Suite};
use std::time::Duration;

const KIB: u64 = 1024;

#[test]
fn an_idle_connection_holds_no_buffer() {
    for &suite in Suite::ALL {
        let client = client(suite).with_sessions(0, Duration::ZERO);
        let (server, data) = (server().with_sessions(0, Duration::ZERO), pattern(200_000));
        let mut ends = None;
        let both = measure(|| ends = Some(Box::new(handshake(&client, &server).unwrap())));
        println!("{suite}: {} bytes for both ends", both.bytes_current);
        assert!(both.bytes_current < 2 * 8192);

        let (client, server) = &mut *ends.unwrap();
        let used = measure(|| {
            carry(&data, client, server);
            carry(&data, server, client);
        });
        assert!(used.bytes_current <= 0);
    }
}

#[test]
fn buffers_fill_up_when_nobody_drains_them() {
    let (mut client, mut server) = handshake(&anonymous_client(), &open_server()).unwrap();
    let flood = pattern(1 << 20);
    for piece in [1, 1000, flood.len()] {
        let used = measure(|| {
            let written = flood.chunks(piece).map(|it| client.write(it).unwrap());
            assert!(written.sum::<usize>() <= 1 << 16);
        });
        assert!(used.bytes_max < 200 * KIB, "{used:?}");
        sent(&mut client);
    }
    let used = measure(|| {
        let taken = flood.chunks(1000).map(|it| server.receive(it));
        assert!(taken.sum::<usize>() < 66 << 10);
    });
    assert!(used.bytes_max < 200 * KIB, "{used:?}");
}

#[test]
fn the_worst_hello_takes_bounded_memory() {
    // As many application protocols as fit, and then far more bytes than any handshake has.
    let protocols = vector(2, &vector(2, &b"\x01a".repeat(32_000)));
    let extensions = vector(2, &[&[0, 16][..], &protocols].concat());
    let start = [&[1; 34][..], &[0, 0, 2, 0xe0, 0x13, 1, 0]].concat();
    let message = [&[1][..], &vector(3, &[start, extensions].concat())].concat();
    let config = open_server();
    for per_record in [1, 1 << 14] {
        let records = message.chunks(per_record);
        let mut wire: Vec<u8> = records.flat_map(|it| frame(HANDSHAKE, it)).collect();
        let hello_len = wire.len();
        wire.extend(frame(HANDSHAKE, &[16, 1, 0, 0]).repeat(1 << 18));
        let mut handshake = Handshake::server(&config);
        let used = measure(|| {
            handshake.receive(&wire[..hello_len]).unwrap();
            assert!(!handshake.outgoing().is_empty());
            handshake.receive(&wire[hello_len..]).unwrap_err();
        });
        assert!(used.bytes_max < 1024 * KIB, "{used:?}");
    }
}

#[test]
fn the_session_cache_stops_growing() {
    let client = client(Suite::EccGcm).with_sessions(0, Duration::ZERO);
    let server = server().with_sessions(8, Duration::MAX);
    let visits = |count| measure(|| (0..count).for_each(|_| drop(handshake(&client, &server))));
    let full = visits(8).bytes_current;
    assert!(full > 8 * 1024 && visits(200).bytes_current < full / 4);
}
