//! Orders records by their keys, bytewise.

use core::cmp::Ordering;

use super::key::Keying;
use super::rules::KeyParts;
use crate::audit::options::identity::Field;
use crate::audit::records::record::{Holder, Record, Value};
use crate::audit::records::store::{NONE, Offset};
use crate::bytes::{head, tail};

impl Keying {
    #[cfg_attr(for_speed, inline(always))]
    fn compare_held_by(self, holder: Holder, a: &Record<'_>, b: &Record<'_>) -> Ordering {
        for &field in &Field::ALL {
            if !self.takes_from(holder, field) {
                continue;
            }
            let order = a.get(field).compare(b.get(field));
            if order.is_ne() {
                return order;
            }
        }
        Ordering::Equal
    }

    /// Compares all that records with one context share. It takes copies, so that a caller's can stay in registers.
    pub(in crate::audit) fn compare_contexts(self, a: Record<'_>, b: Record<'_>) -> Ordering {
        let (a, b) = (&a, &b);
        let containers = match (self.population(a), self.population(b)) {
            _ if a.place_of(Holder::Container) == b.place_of(Holder::Container) => Ordering::Equal,
            (Some(first), Some(second)) if first != second => first.cmp(second),
            _ => self.compare_held_by(Holder::Container, a, b),
        };
        containers.then_with(|| self.compare_held_by(Holder::Context, a, b))
    }

    /// Compares the rest, for records whose contexts are equal.
    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn compare_own(self, a: &Record<'_>, b: &Record<'_>) -> Ordering {
        match self.rules() {
            None => self.compare_held_by(Holder::Record, a, b),
            Some(rules) => compare_joined(rules.key(*a), rules.key(*b)).then(self.outcome(a).cmp(&self.outcome(b))),
        }
    }
}

/// Neighbours mostly share their contexts, so it remembers how the last two compared.
pub(in crate::audit) struct Comparer {
    keying: Keying,
    contexts: (Offset, Offset),
    order: Ordering,
}

impl Comparer {
    pub(in crate::audit) fn new(keying: Keying) -> Self {
        Self { keying, contexts: (NONE, NONE), order: Ordering::Equal }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn compare(&mut self, a: &Record<'_>, b: &Record<'_>) -> Ordering {
        let (keying, contexts) = (self.keying, (a.place_of(Holder::Context), b.place_of(Holder::Context)));
        if contexts.0 != contexts.1 {
            if self.contexts != contexts {
                self.contexts = contexts;
                self.order = keying.compare_contexts(*a, *b);
            }
            if self.order.is_ne() {
                return self.order;
            }
        }
        keying.compare_own(a, b)
    }
}

/// Compares what the parts would be if they were joined.
fn compare_joined(a: KeyParts<'_>, b: KeyParts<'_>) -> Ordering {
    let mut a_parts = a.into_iter().filter(|part| !part.is_empty());
    let mut b_parts = b.into_iter().filter(|part| !part.is_empty());
    let (mut a, mut b): (&[u8], &[u8]) = (&[], &[]);
    loop {
        a = if a.is_empty() { a_parts.next().unwrap_or(a) } else { a };
        b = if b.is_empty() { b_parts.next().unwrap_or(b) } else { b };
        let len = a.len().min(b.len());
        if len == 0 {
            return a.len().cmp(&b.len());
        }
        let order = Value::Text(head(a, len)).compare(Value::Text(head(b, len)));
        if order.is_ne() {
            return order;
        }
        a = tail(a, len);
        b = tail(b, len);
    }
}
