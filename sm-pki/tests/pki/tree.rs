//! ASN.1 as a tree, to look into messages and to alter them. It shares no code with the crate.

use std::ops::{Index, IndexMut};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    pub(crate) tag: u8,
    /// The contents of a primitive element, or what follows a constructed one's children.
    pub(crate) value: Vec<u8>,
    pub(crate) children: Vec<Node>,
    pub(crate) is_indefinite: bool,
}

impl Node {
    pub(crate) fn leaf(tag: u8, value: &[u8]) -> Self {
        Self {
            tag,
            value: value.to_vec(),
            children: Vec::new(),
            is_indefinite: false,
        }
    }

    pub(crate) fn branch(tag: u8, children: impl Into<Vec<Self>>) -> Self {
        Self {
            children: children.into(),
            ..Self::leaf(tag, &[])
        }
    }

    pub(crate) fn sequence(children: impl Into<Vec<Self>>) -> Self {
        Self::branch(0x30, children)
    }

    pub(crate) fn oid(dotted: &str) -> Self {
        Self::leaf(
            6,
            der::asn1::ObjectIdentifier::new(dotted).unwrap().as_bytes(),
        )
    }

    /// From definite lengths only.
    pub(crate) fn parse(mut der: &[u8]) -> Self {
        let node = Self::take(&mut der);
        assert!(der.is_empty());
        node
    }

    fn take(der: &mut &[u8]) -> Self {
        let head = der.split_off(..2).unwrap();
        let len = match usize::from(head[1]) {
            short @ ..0x80 => short,
            long => der
                .split_off(..long - 0x80)
                .unwrap()
                .iter()
                .fold(0, |len, &byte| len << 8 | usize::from(byte)),
        };
        let (mut value, mut children) = (der.split_off(..len).unwrap(), Vec::new());
        while head[0] & 0x20 != 0 && !value.is_empty() {
            children.push(Self::take(&mut value));
        }
        Self {
            children,
            ..Self::leaf(head[0], value)
        }
    }

    pub(crate) fn der(&self) -> Vec<u8> {
        let mut value: Vec<u8> = self.children.iter().flat_map(Self::der).collect();
        value.extend(&self.value);
        match self.is_indefinite {
            true => [&[self.tag, 0x80], &value[..], &[0, 0]].concat(),
            false => [header(self.tag, value.len()), value].concat(),
        }
    }

    pub(crate) fn last(&mut self) -> &mut Self {
        self.children.last_mut().unwrap()
    }

    /// The SignedData or EnvelopedData in a ContentInfo.
    pub(crate) fn body(&mut self) -> &mut Self {
        &mut self[1][0]
    }
}

pub(crate) fn header(tag: u8, len: usize) -> Vec<u8> {
    let digits = &(len as u64).to_be_bytes()[(len as u64).leading_zeros() as usize / 8..];
    match len {
        ..0x80 => vec![tag, len as u8],
        _ => [&[tag, 0x80 | digits.len() as u8], digits].concat(),
    }
}

/// `der`, after `edit`.
pub(crate) fn edited(der: &[u8], edit: impl FnOnce(&mut Node)) -> Vec<u8> {
    let mut tree = Node::parse(der);
    edit(&mut tree);
    tree.der()
}

impl Index<usize> for Node {
    type Output = Self;

    fn index(&self, index: usize) -> &Self {
        &self.children[index]
    }
}

impl IndexMut<usize> for Node {
    fn index_mut(&mut self, index: usize) -> &mut Self {
        &mut self.children[index]
    }
}
