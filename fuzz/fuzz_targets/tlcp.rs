//! TLCP's client and server, against the scripted peer of sm-tlcp's tests.
//!
//! An input is a list of moves, and not the bytes on the wire. The peer signs and seals whatever it
//! says, so the fuzzer reaches every state, and an input means the same under new keys and randoms.

#![no_main]

#[allow(dead_code, unused_imports, reason = "the tests use more of it")]
#[path = "../../sm-tlcp/tests/tlcp/common.rs"]
mod common;
#[allow(dead_code, unused_imports, reason = "the tests use more of it")]
#[path = "../../sm-tlcp/tests/tlcp/puppet/mod.rs"]
mod puppet;

use common::Side;
use puppet::{ALERT, CHANGE, Course, DATA, HANDSHAKE, Puppet, STEPS, Scene, Step};
use shangmi_fuzz::Input;
use sm_tlcp::Suite;

const COURSES: [Course; 3] = [Course::Anonymous, Course::Mutual, Course::Resumed];
const MOVES: usize = 64;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = &mut Input(data);
    let side = input.pick(&[Side::Client, Side::Server]);
    let scene = Scene(side, input.pick(Suite::ALL), input.pick(&COURSES));
    let mut game = Game {
        puppet: scene.start(),
        script: scene.script(),
        said: Vec::new(),
        data: Vec::new(),
    };
    let is_impostor = input.byte() == 1 && scene.2 == Course::Mutual;
    if is_impostor {
        game.puppet.identities[0] = common::ROOT.clone();
    }
    for _ in 0..MOVES {
        let has_failed = game.puppet.victim.error.is_some();
        game.play(input);
        if has_failed || input.0.is_empty() && game.said.len() > game.script.len() {
            break;
        }
    }

    let victim = &game.puppet.victim;
    assert!(game.data.starts_with(&victim.data));
    if victim.connection.is_some() {
        assert!(!is_impostor);
        let is_followed = |course| {
            game.said
                .starts_with(&Scene(side, scene.1, course).script())
        };
        assert!(COURSES.into_iter().any(is_followed), "{:?}", game.said);
    }
});

struct Game {
    puppet: Puppet,
    script: Vec<Step>,
    said: Vec<Step>,
    /// All that the puppet has sent as data.
    data: Vec<u8>,
}

impl Game {
    fn play(&mut self, input: &mut Input) {
        let due = *self.script.get(self.said.len()).unwrap_or(&Step::Data);
        match input.byte() % 8 {
            0 | 1 => self.say(due, input, |_, _| ()),
            2 => self.say(due, input, splice),
            3 => self.say(due, input, |body, input| {
                body.extend(puppet::vector(2, input.field()))
            }),
            4 => self.say(input.pick(&STEPS), input, splice),
            5 => {
                let kind = input.pick(&[CHANGE, ALERT, HANDSHAKE, DATA]);
                let text = input.message(20_000);
                if kind == DATA {
                    self.data.extend(&text);
                }
                self.puppet.record(kind, &text);
            }
            6 => self.puppet.feed(input.field()),
            _ => {
                // These fail once the connection has, or after closing.
                if let Some(connection) = &mut self.puppet.victim.connection {
                    let _ = match input.field() {
                        [] => connection.close(),
                        text => connection.write(text).map(drop),
                    };
                }
            }
        }
    }

    /// Says `step` after an `edit` to its body, and cuts up both the message and its records.
    fn say(&mut self, step: Step, input: &mut Input, edit: fn(&mut Vec<u8>, &mut Input)) {
        let mut body = self.puppet.body(step);
        edit(&mut body, input);
        if step == Step::Data {
            self.data.extend(&body);
        }
        self.said.push(step);
        let [per_record, per_read] = input.array().map(|byte: u8| 256 - usize::from(byte));
        for bytes in self.puppet.wire(step, &body, per_record).chunks(per_read) {
            self.puppet.feed(bytes);
        }
    }
}

/// Replaces some bytes with others.
fn splice(body: &mut Vec<u8>, input: &mut Input) {
    let start = input.below(body.len() + 1);
    let end = body.len().min(start + usize::from(input.byte()));
    body.splice(start..end, input.field().iter().copied());
}
