//! The compression function of GB/T 32905, written once for a scalar and for a vector of lanes.
//!
//! Everything generic is `#[inline(always)]` and free of closures, so that it is compiled with the
//! target features of the back end that calls it.

/// The sixteen big-endian words that one compression takes.
pub(crate) type Block = [u8; 64];

/// The initial state (4.1).
pub const IV: [u32; 8] = [
    0x7380_166f,
    0x4914_b2b9,
    0x1724_42d7,
    0xda8a_0600,
    0xa96f_30bc,
    0x1631_38aa,
    0xe38d_ee4d,
    0xb0fb_0e4e,
];

/// The constant of round j: Tj rotated left by j (4.2).
pub(crate) const T: [u32; 64] = {
    let mut t = [0; 64];
    let mut j = 0;
    while j < 64 {
        let tj: u32 = if j < 16 { 0x79cc_4519 } else { 0x7a87_9d8a };
        t[j] = tj.rotate_left(j as u32);
        j += 1;
    }
    t
};

/// The first `N` big-endian bytes of `words`.
#[inline(always)]
pub(crate) fn to_bytes<const N: usize>(words: &[u32]) -> [u8; N] {
    let mut bytes = [0; N];
    for (chunk, word) in bytes.as_chunks_mut().0.iter_mut().zip(words) {
        *chunk = word.to_be_bytes();
    }
    bytes
}

/// The first `N` big-endian words of `bytes`.
#[inline(always)]
pub(crate) fn to_words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    let mut words = [0; N];
    for (word, chunk) in words.iter_mut().zip(bytes.as_chunks().0) {
        *word = u32::from_be_bytes(*chunk);
    }
    words
}

/// One 32-bit word in each lane. A value of a SIMD type proves that the CPU has its instructions,
/// which is why even `splat` starts from one.
pub(crate) trait Word: Copy {
    /// `value` in every lane; the lanes of `self` play no part.
    fn splat(self, value: u32) -> Self;
    fn add(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Rotates left by 1 to 31 bits.
    fn rotl<const BITS: u32>(self) -> Self;
    /// GG of rounds 16 to 63 (4.3): the bits of `y` where `self` is set, and else those of `z`.
    fn choose(self, y: Self, z: Self) -> Self;

    /// FF and GG of rounds 0 to 15 (4.3).
    #[inline(always)]
    fn xor3(self, y: Self, z: Self) -> Self {
        self.xor(y).xor(z)
    }

    /// FF of rounds 16 to 63 (4.3).
    #[inline(always)]
    fn majority(self, y: Self, z: Self) -> Self {
        y.xor(z).choose(self, z)
    }

    /// Rotates left by 8, if a byte shuffle is cheaper than a rotation on this type.
    #[inline(always)]
    fn shuffle_left_8(self) -> Option<Self> {
        None
    }

    /// P0 for 9 and 17, and P1 for 15 and 23 (4.4). `MORE` is always `BITS` + 8.
    #[inline(always)]
    fn permute<const BITS: u32, const MORE: u32>(self) -> Self {
        let first = self.rotl::<BITS>();
        let second = match first.shuffle_left_8() {
            Some(second) => second,
            None => self.rotl::<MORE>(),
        };
        self.xor3(first, second)
    }
}

impl Word for u32 {
    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        value
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn choose(self, y: Self, z: Self) -> Self {
        ((y ^ z) & self) ^ z
    }

    #[inline(always)]
    fn rotl<const BITS: u32>(self) -> Self {
        self.rotate_left(BITS)
    }
}

/// `W[j]` from `W[j − 16]`, `W[j − 13]`, `W[j − 9]`, `W[j − 6]` and `W[j − 3]` (5.3.2).
#[inline(always)]
pub(crate) fn expand<W: Word>(w16: W, w13: W, w9: W, w6: W, w3: W) -> W {
    let (w3, w13) = (w3.rotl::<15>(), w13.rotl::<7>());
    let p1 = w3.xor3(w16, w9).permute::<15, 23>();
    w13.xor3(w6, p1)
}

/// A source of the expanded message.
pub(crate) trait Schedule<W> {
    /// `W[j]`. It is called for each j in `0..68`, in order.
    fn word(&mut self, j: usize) -> W;

    /// `W[j]` once more, four words later. It was `kept` in case it is dear to fetch.
    #[inline(always)]
    fn again(&self, _j: usize, kept: W) -> W {
        kept
    }

    /// Called after each quarter of a round, for other work that is to be spread evenly over it.
    #[inline(always)]
    fn between<const QUARTER: usize>(&mut self) {}
}

/// The latest `LEN` words, which start as a block's sixteen and are expanded as the rounds go.
impl<W: Word, const LEN: usize> Schedule<W> for [W; LEN] {
    #[inline(always)]
    fn word(&mut self, j: usize) -> W {
        if j >= 16 {
            let [w16, w13, w9] = [
                self[(j - 16) % LEN],
                self[(j - 13) % LEN],
                self[(j - 9) % LEN],
            ];
            self[j % LEN] = expand(w16, w13, w9, self[(j - 6) % LEN], self[(j - 3) % LEN]);
        }
        self[j % LEN]
    }
}

/// Round j (5.3.3), which takes `W[j]` in `w` and leaves `W[j + 4]` there.
///
/// Some vectors keep the order written here, which puts other work between each step of the chain
/// through E and the next.
#[inline(always)]
fn round<W: Word>(
    [a, b, c, d, e, f, g, h]: [W; 8],
    j: usize,
    early: bool,
    w: &mut W,
    schedule: &mut impl Schedule<W>,
) -> [W; 8] {
    let kept = core::mem::replace(w, schedule.word(j + 4));
    let wj = schedule.again(j, kept);
    let a12 = a.rotl::<12>();
    let tt2 = h.add(wj);
    schedule.between::<0>();
    let f19 = f.rotl::<19>();
    let ss1 = a12.add(a.splat(T[j]));
    let gg = if early { f.xor3(g, e) } else { e.choose(f, g) };
    let ss1 = ss1.add(e);
    schedule.between::<1>();
    let b9 = b.rotl::<9>();
    let tt2 = tt2.add(gg);
    let ss1 = ss1.rotl::<7>();
    let ff = if early {
        b.xor3(c, a)
    } else {
        a.majority(b, c)
    };
    schedule.between::<2>();
    let w_prime = wj.xor(*w);
    let tt2 = tt2.add(ss1);
    let ss2 = ss1.xor(a12);
    let tt1 = d.add(w_prime);
    let p0 = tt2.permute::<9, 17>();
    let tt1 = tt1.add(ff).add(ss2);
    schedule.between::<3>();
    [tt1, a, b9, c, p0, e, f19, g]
}

/// A compression under way.
pub(crate) struct Rounds<W> {
    /// A to H.
    v: [W; 8],
    /// The words of the next four rounds.
    w: [W; 4],
}

impl<W: Word> Rounds<W> {
    #[inline(always)]
    pub(crate) fn new(state: &[W; 8], schedule: &mut impl Schedule<W>) -> Self {
        let mut w = [state[0]; 4];
        for (j, word) in w.iter_mut().enumerate() {
            *word = schedule.word(j);
        }
        Self { v: *state, w }
    }

    /// Round `j`. `early` is j < 16.
    #[inline(always)]
    pub(crate) fn one(&mut self, j: usize, early: bool, schedule: &mut impl Schedule<W>) {
        let [mut w0, w1, w2, w3] = self.w;
        self.v = round(self.v, j, early, &mut w0, schedule);
        self.w = [w1, w2, w3, w0];
    }

    /// Rounds j to j + 3, after which every word is back in its register.
    #[inline(always)]
    pub(crate) fn four<const EARLY: bool>(&mut self, j: usize, schedule: &mut impl Schedule<W>) {
        self.one(j, EARLY, schedule);
        self.one(j + 1, EARLY, schedule);
        self.one(j + 2, EARLY, schedule);
        self.one(j + 3, EARLY, schedule);
    }

    #[inline(always)]
    fn sixteen<const EARLY: bool>(&mut self, j: usize, schedule: &mut impl Schedule<W>) {
        self.four::<EARLY>(j, schedule);
        self.four::<EARLY>(j + 4, schedule);
        self.four::<EARLY>(j + 8, schedule);
        self.four::<EARLY>(j + 12, schedule);
    }

    #[inline(always)]
    pub(crate) fn finish(self, state: &mut [W; 8]) {
        for (word, v) in state.iter_mut().zip(self.v) {
            *word = word.xor(v);
        }
    }
}

/// Compresses one block in every lane, with `UNROLL` rounds written out: 4, 16 or 64.
#[inline(always)]
pub(crate) fn compress<W: Word, const UNROLL: usize>(
    state: &mut [W; 8],
    schedule: &mut impl Schedule<W>,
) {
    let mut rounds = Rounds::new(state, schedule);
    if UNROLL == 4 {
        for i in 0..4 {
            rounds.four::<true>(4 * i, schedule);
        }
        for i in 4..16 {
            rounds.four::<false>(4 * i, schedule);
        }
    } else if UNROLL == 16 {
        rounds.sixteen::<true>(0, schedule);
        for i in 1..4 {
            rounds.sixteen::<false>(16 * i, schedule);
        }
    } else {
        rounds.sixteen::<true>(0, schedule);
        rounds.sixteen::<false>(16, schedule);
        rounds.sixteen::<false>(32, schedule);
        rounds.sixteen::<false>(48, schedule);
    }
    rounds.finish(state);
}
