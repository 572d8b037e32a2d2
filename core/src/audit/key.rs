//! Compares and hashes records by an identity and a scope. Every identity goes through here.

use core::cmp::Ordering;
use core::hash::Hasher;

use foldhash::SharedSeed;
use foldhash::fast::FoldHasher;

use super::SuiteNames;
use super::consumer::KeyParts;
use super::identity::Consumer;
use super::store::{Container, Context, Record, Source};
use super::{Differences, Fields, Options, Scope};
use crate::arena::{NONE, Offset, Span, View};
use crate::bytes::{Buffer, head, tail};

#[derive(Clone, Copy)]
pub(super) struct Keys<'a> {
    pub(super) view: View<'a>,
    pub(super) options: &'a Options,
}

impl<'a> Keys<'a> {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn has(self, field: Fields) -> bool {
        self.options.identity.fields.has(field)
    }

    /// Whether a record's container, or its report, is part of its key.
    #[cfg_attr(for_speed, inline(always))]
    fn reads_container(self) -> bool {
        self.options.scope != Scope::All || self.has(Fields::SUITES.with(Fields::SUITE).with(Fields::HOSTNAME))
    }

    pub(super) fn population(self, container: &Container) -> Span {
        self.view.get::<Source>(container.source).population
    }

    pub(super) fn nearest_suite(self, container: &Container) -> Span {
        if container.is_suite != 0 { container.name } else { self.view.get::<Container>(container.outer_suite).name }
    }

    pub(super) fn file(self, context: &Context) -> Span {
        if context.file.is_present() { context.file } else { self.view.get::<Container>(context.container).file }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn compare_text(self, a: Span, b: Span) -> Ordering {
        if a == b { Ordering::Equal } else { self.view.text(a).cmp(self.view.text(b)) }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn compare_field(self, field: Fields, spans: impl FnOnce() -> (Span, Span)) -> Ordering {
        if !self.has(field) {
            return Ordering::Equal;
        }
        let (a, b) = spans();
        self.compare_text(a, b)
    }

    pub(super) fn compare_suites(self, a: Offset, b: Offset) -> Ordering {
        let (first, second) = (self.view.get::<Container>(a), self.view.get::<Container>(b));
        match (first.depth, second.depth) {
            _ if a == b => Ordering::Equal,
            (1, 1) => self.compare_text(self.nearest_suite(&first), self.nearest_suite(&second)),
            _ => SuiteNames::new(self.view, a).cmp(SuiteNames::new(self.view, b)),
        }
    }

    fn compare_containers(self, a: Offset, b: Offset) -> Ordering {
        let (first, second) = (self.view.get::<Container>(a), self.view.get::<Container>(b));
        self.compare_text(self.population(&first), self.population(&second))
            .then_with(|| if self.has(Fields::SUITES) { self.compare_suites(a, b) } else { Ordering::Equal })
            .then_with(|| {
                self.compare_field(Fields::SUITE, || (self.nearest_suite(&first), self.nearest_suite(&second)))
            })
            .then_with(|| self.compare_field(Fields::HOSTNAME, || (first.hostname, second.hostname)))
    }

    pub(super) fn differences(self, a: Offset, b: Offset) -> Differences {
        let (a, b) = (self.view.get::<Context>(a), self.view.get::<Context>(b));
        let (first, second) = (self.view.get::<Container>(a.container), self.view.get::<Container>(b.container));
        Differences {
            source: first.source != second.source,
            suites: self.compare_suites(a.container, b.container).is_ne(),
            hostname: self.compare_text(first.hostname, second.hostname).is_ne(),
            file: self.compare_text(self.file(&a), self.file(&b)).is_ne(),
        }
    }

    pub(super) fn compare_contexts(self, a: Offset, b: Offset) -> Ordering {
        let (a, b) = (self.view.get::<Context>(a), self.view.get::<Context>(b));
        let differ = a.container != b.container && self.reads_container();
        (if differ { self.compare_containers(a.container, b.container) } else { Ordering::Equal })
            .then_with(|| self.compare_field(Fields::FILE, || (self.file(&a), self.file(&b))))
            .then_with(|| self.compare_field(Fields::CLASSNAME, || (a.classname, b.classname)))
    }
}

/// Orders records. Neighbours mostly share their contexts, so it remembers how the last two compared.
pub(super) struct Comparer {
    last: (Offset, Offset, Ordering),
}

impl Comparer {
    pub(super) fn new() -> Self {
        Self { last: (NONE, NONE, Ordering::Equal) }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn compare(&mut self, keys: Keys<'_>, a: &Record, b: &Record) -> Ordering {
        if a.context != b.context {
            if (self.last.0, self.last.1) != (a.context, b.context) {
                self.last = (a.context, b.context, keys.compare_contexts(a.context, b.context));
            }
            if self.last.2.is_ne() {
                return self.last.2;
            }
        }
        match keys.options.identity.consumer {
            None => keys.compare_field(Fields::NAME, || (a.name, b.name)),
            Some(consumer) => compare_joined(consumer.key(keys.view, a), consumer.key(keys.view, b))
                .then_with(|| bucket(consumer, a).cmp(&bucket(consumer, b))),
        }
    }
}

/// GitLab keeps each status in a map of its own.
fn bucket(consumer: Consumer, record: &Record) -> u8 {
    if consumer == Consumer::GitLab { record.status() as u8 } else { 0 }
}

/// Compares what the parts would be if they were joined.
fn compare_joined(a: KeyParts<'_>, b: KeyParts<'_>) -> Ordering {
    let (mut a_parts, mut b_parts) =
        (a.iter().filter(|part| !part.is_empty()), b.iter().filter(|part| !part.is_empty()));
    let (mut a, mut b): (&[u8], &[u8]) = (&[], &[]);
    loop {
        a = if a.is_empty() { a_parts.next().copied().unwrap_or_default() } else { a };
        b = if b.is_empty() { b_parts.next().copied().unwrap_or_default() } else { b };
        let len = a.len().min(b.len());
        if len == 0 {
            return a.len().cmp(&b.len());
        }
        if !core::ptr::eq(a, b) && head(a, len).cmp(head(b, len)).is_ne() {
            return head(a, len).cmp(head(b, len));
        }
        (a, b) = (tail(a, len), tail(b, len));
    }
}

/// Hashes keys, reusing the hashes of the last container and context.
pub(super) struct KeyHasher {
    seed: SharedSeed,
    container: (Offset, u64),
    context: (Offset, u64),
}

impl KeyHasher {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed: SharedSeed::from_u64(seed), container: (NONE, seed), context: (NONE, seed) }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn mix(&self, hash: u64, bytes: &[u8]) -> u64 {
        let mut hasher = FoldHasher::with_seed(hash, &self.seed);
        hasher.write(bytes);
        hasher.finish()
    }

    fn mix_field(&self, hash: u64, keys: Keys<'_>, field: Fields, span: impl FnOnce() -> Span) -> u64 {
        if keys.has(field) { self.mix(hash, keys.view.text(span())) } else { hash }
    }

    fn hash_context(&mut self, keys: Keys<'_>, at: Offset) -> u64 {
        let context: Context = keys.view.get(at);
        if self.container.0 != context.container && keys.reads_container() {
            let container: Container = keys.view.get(context.container);
            let mut hash = self.mix(keys.options.seed, keys.view.text(keys.population(&container)));
            if keys.has(Fields::SUITES) {
                hash = SuiteNames::new(keys.view, context.container).fold(hash, |hash, name| self.mix(hash, name));
            }
            hash = self.mix_field(hash, keys, Fields::SUITE, || keys.nearest_suite(&container));
            self.container = (context.container, self.mix_field(hash, keys, Fields::HOSTNAME, || container.hostname));
        }
        let hash = self.mix_field(self.container.1, keys, Fields::FILE, || keys.file(&context));
        self.mix_field(hash, keys, Fields::CLASSNAME, || context.classname)
    }

    /// Hashes the joined parts in blocks of a fixed size, so that where they were joined cannot matter.
    fn mix_joined(&self, mut hash: u64, parts: KeyParts<'_>) -> u64 {
        let mut memory = [0; 128];
        let mut block = Buffer::new(&mut memory);
        for mut part in parts {
            while !part.is_empty() {
                part = tail(part, block.fill(part));
                if block.room() == 0 {
                    hash = self.mix(hash, block.bytes());
                    block.clear();
                }
            }
        }
        self.mix(hash, block.bytes())
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn hash(&mut self, keys: Keys<'_>, record: &Record) -> u64 {
        if self.context.0 != record.context {
            self.context = (record.context, self.hash_context(keys, record.context));
        }
        let hash = match keys.options.identity.consumer {
            None => self.mix_field(self.context.1, keys, Fields::NAME, || record.name),
            Some(consumer) => {
                self.mix_joined(self.context.1 ^ u64::from(bucket(consumer, record)), consumer.key(keys.view, record))
            }
        };
        // Folds the high bits in once more: the table takes its place from them and its tag from the low ones.
        (hash ^ hash >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }
}
