//! Sessions that can be resumed (6.4.5.2.1), and the cache of them.

use crate::{info::Info, limits, schedule::Master};
use lru::LruCache;
use std::{
    num::NonZero,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError, Weak,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

pub(crate) struct Session {
    pub(crate) id: Box<[u8]>,
    pub(crate) master: Master,
    /// Of the full handshake.
    pub(crate) info: Info,
    made: Instant,
    is_spoiled: AtomicBool,
}

/// A connection's hold on its session. It keeps no secret alive once the cache has let go.
#[derive(Default)]
pub(crate) struct Link(Weak<Session>);

impl Link {
    pub(crate) fn to(session: &Arc<Session>) -> Self {
        Self(Arc::downgrade(session))
    }

    /// After a fatal alert, a session must not be resumed.
    pub(crate) fn spoil(&self) {
        if let Some(session) = self.0.upgrade() {
            session.is_spoiled.store(true, Ordering::Relaxed);
        }
    }
}

type Sessions = LruCache<Box<[u8]>, Arc<Session>>;

/// Sessions by host for a client, and by ID for a server. A clone is empty, so that a session is
/// only ever resumed under the settings that made it.
pub(crate) struct Cache {
    capacity: usize,
    lifetime: Duration,
    sessions: Mutex<Sessions>,
}

impl Cache {
    pub(crate) fn new(capacity: usize, lifetime: Duration) -> Self {
        // This way round, no room is taken before it is needed.
        let mut sessions = Sessions::unbounded();
        sessions.resize(NonZero::new(capacity).unwrap_or(NonZero::<usize>::MIN));
        Self {
            capacity,
            lifetime,
            sessions: Mutex::new(sessions),
        }
    }

    pub(crate) fn is_enabled(&self) -> bool {
        self.capacity > 0
    }

    pub(crate) fn get(&self, key: &[u8]) -> Option<Arc<Session>> {
        let mut sessions = self.lock();
        let session = sessions.get(key)?;
        if self.is_live(session) {
            return Some(session.clone());
        }
        sessions.pop(key);
        None
    }

    /// Keeps the session of a full handshake, if it can be resumed and is not too large.
    pub(crate) fn put(&self, key: &[u8], id: &[u8], master: Master, info: &Info) -> Link {
        let certificates = info.peer().into_iter().flat_map(|peer| peer.as_sent());
        let size: usize = certificates.map(|one| one.as_der().len()).sum();
        if !self.is_enabled() || id.is_empty() || size > limits::CACHED_CERTIFICATES {
            return Link::default();
        }
        let session = Arc::new(Session {
            id: id.into(),
            master,
            info: info.clone(),
            made: Instant::now(),
            is_spoiled: AtomicBool::new(false),
        });
        let (link, mut sessions) = (Link::to(&session), self.lock());
        // A master secret opens recorded traffic, so a dead one does not wait to be pushed out.
        while sessions
            .peek_lru()
            .is_some_and(|(_, old)| !self.is_live(old))
        {
            sessions.pop_lru();
        }
        sessions.put(key.into(), session);
        link
    }

    fn is_live(&self, session: &Session) -> bool {
        session.made.elapsed() < self.lifetime && !session.is_spoiled.load(Ordering::Relaxed)
    }

    fn lock(&self) -> MutexGuard<'_, Sessions> {
        self.sessions.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Cache {
    fn default() -> Self {
        Self::new(1024, Duration::from_secs(3600))
    }
}

impl Clone for Cache {
    fn clone(&self) -> Self {
        Self::new(self.capacity, self.lifetime)
    }
}
