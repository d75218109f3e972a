//! Connections on tokio.
//!
//! No call here has a timeout: wrap handshakes in `tokio::time::timeout`. Private keys are used on
//! the task that makes the handshake, so a slow device holds up its thread.
//!
//! ```no_run
//! use sm_tlcp::ClientConfig;
//! use tokio::io::{AsyncReadExt, AsyncWriteExt};
//!
//! async fn fetch(config: &ClientConfig) -> std::io::Result<Vec<u8>> {
//!     let mut stream = sm_tlcp::tokio::connect(config, "gateway.example", 443).await?;
//!     stream.write_all(b"GET / HTTP/1.0\r\nHost: gateway.example\r\n\r\n").await?;
//!     stream.flush().await?;
//!     let mut page = Vec::new();
//!     stream.read_to_end(&mut page).await?;
//!     Ok(page)
//! }
//! ```

#[cfg(feature = "tokio-rustls")]
mod acceptor;
mod stream;

#[cfg(feature = "tokio-rustls")]
pub use acceptor::{Accepted, Acceptor};
pub use stream::{Stream, connect};
