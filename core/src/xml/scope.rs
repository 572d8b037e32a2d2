//! What is open: elements, their namespace bindings, and the attributes of the current tag.

use super::bounds::{MAX_ATTRIBUTES, MAX_BINDINGS, MAX_NAME_BYTES};
use super::fault::Fault;
use super::handler::{Name, Namespace};
use super::name::split_prefix;
use crate::bytes::{Buffer, head, range, tail};

/// Marks a name that is stored as its index in the handler's vocabulary.
const KNOWN: u16 = 0x8000;
/// A binding is its prefix, its URI, and then three numbers: their two lengths and its element's depth.
const BINDING_TRAILER: usize = 12;
const NO_URI: (usize, usize) = (0, 0);

/// The entries of the vocabulary that a tag has had as attributes.
#[derive(Clone, Copy, Default)]
pub(super) struct KnownAttributes(u64);

impl KnownAttributes {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn add(&mut self, index: u8) -> Result<(), Fault> {
        let before = self.0;
        self.0 |= 1 << (index & 63);
        if before == self.0 { Err(Fault::RepeatedAttribute) } else { Ok(()) }
    }
}

pub(super) struct Scope<'b> {
    /// Open elements, then the current tag's other attributes. Each name is followed by its length.
    names: Buffer<'b>,
    bindings: Buffer<'b>,
    depth: u32,
    attributes_start: usize,
    attributes_left: i32,
    known_attributes: KnownAttributes,
    /// The current tag has a name with a prefix.
    prefixed: bool,
    binding_count: usize,
    /// No deeper element has a binding.
    binding_depth: u32,
    /// Where the prefix and the URI of the binding that is being read start.
    unfinished: (usize, usize),
    /// The start and length of the root's URI in `bindings`.
    root_uri: (usize, usize),
    /// A name with no prefix is known to be in the root's namespace, until a binding begins or ends.
    default_is_roots: bool,
}

/// Splits off the last name of a stack. A known name gives its index and no bytes.
#[cfg_attr(for_speed, inline(always))]
fn pop_name(stack: &[u8]) -> Option<(&[u8], Name<'_>)> {
    let (below, &trailer) = stack.split_last_chunk()?;
    let trailer = u16::from_ne_bytes(trailer);
    if trailer & KNOWN != 0 {
        return Some((below, Name { bytes: &[], known: Some(trailer as u8) }));
    }
    let (below, bytes) = below.split_at_checked(below.len().checked_sub(usize::from(trailer))?)?;
    Some((below, Name { bytes, known: None }))
}

struct Binding<'a> {
    below: &'a [u8],
    prefix: &'a [u8],
    uri_len: usize,
    depth: u32,
}

#[cfg_attr(for_speed, inline(always))]
fn pop_binding(stack: &[u8]) -> Option<Binding<'_>> {
    let (rest, &trailer) = stack.split_last_chunk::<BINDING_TRAILER>()?;
    let [prefix_len, uri_len, depth]: [u32; 3] = bytemuck::cast(trailer);
    let start = rest.len().checked_sub((prefix_len as usize).wrapping_add(uri_len as usize))?;
    Some(Binding {
        below: head(rest, start),
        prefix: range(rest, start, prefix_len as usize),
        uri_len: uri_len as usize,
        depth,
    })
}

impl<'b> Scope<'b> {
    pub(super) fn new(names: &'b mut [u8], bindings: &'b mut [u8]) -> Self {
        Self {
            names: Buffer::new(names),
            bindings: Buffer::new(bindings),
            depth: 0,
            attributes_start: 0,
            attributes_left: 0,
            known_attributes: KnownAttributes::default(),
            prefixed: false,
            binding_count: 0,
            binding_depth: 0,
            unfinished: (0, 0),
            root_uri: NO_URI,
            default_is_roots: false,
        }
    }

    pub(super) fn reset(&mut self) {
        self.names.clear();
        self.bindings.clear();
        self.depth = 0;
        self.binding_count = 0;
        self.default_is_roots = false;
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn depth(&self) -> u32 {
        self.depth
    }

    /// Whether an element is open, and a child with a known name could be opened in it.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn can_hold_a_child(&self) -> bool {
        self.depth > 0 && self.names.room() >= size_of_val(&KNOWN)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn push_name(&mut self, name: &[u8]) -> Option<()> {
        self.names.push(name)?;
        self.names.push(&(name.len() as u16).to_ne_bytes())
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn open(&mut self, name: Name<'_>, prefixed: bool) -> Result<(), Fault> {
        match name.known {
            Some(index) if !prefixed => self.names.push(&(KNOWN | u16::from(index)).to_ne_bytes()),
            _ => self.push_name(name.bytes),
        }
        .ok_or(Fault::ScratchFull)?;
        self.depth += 1;
        self.attributes_start = self.names.len();
        self.attributes_left = MAX_ATTRIBUTES as i32;
        self.known_attributes = KnownAttributes::default();
        self.prefixed = prefixed;
        Ok(())
    }

    #[cfg_attr(for_speed, inline(always))]
    fn count_attribute(&mut self) -> Result<(), Fault> {
        self.attributes_left -= 1;
        if self.attributes_left < 0 { Err(Fault::TooManyAttributes) } else { Ok(()) }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn add_known_attribute(&mut self, index: u8) -> Result<(), Fault> {
        self.count_attribute()?;
        self.known_attributes.add(index)
    }

    pub(super) fn add_attribute(&mut self, name: Name<'_>) -> Result<(), Fault> {
        if let Some(index) = name.known {
            return self.add_known_attribute(index);
        }
        self.count_attribute()?;
        if self.other_attributes().any(|seen| seen == name.bytes) {
            return Err(Fault::RepeatedAttribute);
        }
        self.push_name(name.bytes).ok_or(Fault::ScratchFull)
    }

    fn other_attributes(&self) -> impl Iterator<Item = &[u8]> {
        let mut stack = tail(self.names.bytes(), self.attributes_start);
        core::iter::from_fn(move || {
            let (below, name) = pop_name(stack)?;
            stack = below;
            Some(name.bytes)
        })
    }

    /// Adds `xmlns` or an attribute with a prefix. Returns whether its value is the URI of a new binding.
    pub(super) fn add_namespaced_attribute(&mut self, name: Name<'_>) -> Result<bool, Fault> {
        self.add_attribute(name)?;
        let (prefix, local) = split_prefix(name.bytes);
        self.prefixed |= !prefix.is_empty();
        match prefix {
            b"" => self.begin_binding(b"").map(|()| true),
            b"xmlns" => self.begin_binding(local).map(|()| true),
            _ => Ok(false),
        }
    }

    fn begin_binding(&mut self, prefix: &[u8]) -> Result<(), Fault> {
        if self.binding_count == MAX_BINDINGS {
            return Err(Fault::TooManyBindings);
        }
        self.unfinished = (self.bindings.len(), self.bindings.len() + prefix.len());
        self.bindings.push(prefix).ok_or(Fault::ScratchFull)
    }

    pub(super) fn extend_binding(&mut self, piece: &[u8]) -> Result<(), Fault> {
        let allowed = (self.unfinished.1 + MAX_NAME_BYTES).saturating_sub(self.bindings.len());
        self.bindings.push(head(piece, allowed)).ok_or(Fault::ScratchFull)?;
        if piece.len() > allowed { Err(Fault::NameTooLong) } else { Ok(()) }
    }

    pub(super) fn end_binding(&mut self) -> Result<(), Fault> {
        let (prefix, uri) = self.unfinished;
        let trailer = [(uri - prefix) as u32, (self.bindings.len() - uri) as u32, self.depth];
        self.binding_count += 1;
        self.binding_depth = self.depth;
        self.default_is_roots = false;
        self.bindings.push(bytemuck::bytes_of(&trailer)).ok_or(Fault::ScratchFull)
    }

    /// The start and length of the URI that `prefix` stands for.
    fn resolve(&self, prefix: &[u8]) -> Option<(usize, usize)> {
        let mut stack = self.bindings.bytes();
        while let Some(binding) = pop_binding(stack) {
            if binding.prefix == prefix {
                return Some((binding.below.len() + prefix.len(), binding.uri_len));
            }
            stack = binding.below;
        }
        matches!(prefix, b"" | b"xml" | b"xmlns").then_some(NO_URI)
    }

    /// Ends the start tag. Returns its namespace, and whether all its prefixes are declared.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn end_attributes(&mut self) -> (Namespace<'_>, bool) {
        if self.prefixed || !self.default_is_roots || self.depth == 1 {
            return self.resolve_tag();
        }
        self.names.truncate(self.attributes_start);
        let uri =
            if self.root_uri.1 == 0 { &[] } else { range(self.bindings.bytes(), self.root_uri.0, self.root_uri.1) };
        (Namespace { uri, differs_from_root: false }, true)
    }

    #[cfg_attr(for_speed, inline(never))]
    fn resolve_tag(&mut self) -> (Namespace<'_>, bool) {
        let declared =
            !self.prefixed || self.other_attributes().all(|name| self.resolve(split_prefix(name).0).is_some());
        self.names.truncate(self.attributes_start);
        let resolved = pop_name(self.names.bytes()).and_then(|(_, name)| self.resolve(split_prefix(name.bytes).0));
        let own_uri = resolved.unwrap_or(NO_URI);
        if self.depth == 1 {
            self.root_uri = own_uri;
        }
        let uri = |(start, len)| range(self.bindings.bytes(), start, len);
        let differs_from_root = resolved.is_some() && own_uri != self.root_uri && uri(own_uri) != uri(self.root_uri);
        self.default_is_roots = (self.default_is_roots && self.depth > 1) || !(self.prefixed || differs_from_root);
        (Namespace { uri: uri(own_uri), differs_from_root }, declared && resolved.is_some())
    }

    /// Whether `name` is that of the innermost open element.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn is_innermost(&self, name: Name<'_>, prefixed: bool) -> bool {
        pop_name(self.names.bytes()).is_some_and(|(_, open)| match open.known {
            Some(_) => open.known == name.known && !prefixed,
            None => open.bytes == name.bytes,
        })
    }

    /// Closes the innermost element. Returns its name, unless it was stored as an index.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn close(&mut self) -> Result<Option<&[u8]>, Fault> {
        if self.depth <= self.binding_depth {
            self.close_bindings();
        }
        let (below, name) = pop_name(self.names.bytes()).ok_or_else(Fault::impossible)?;
        let (start, len, known) = (below.len(), name.bytes.len(), name.known);
        self.depth -= 1;
        let removed = self.names.split_off(start);
        Ok(known.is_none().then(|| head(removed, len)))
    }

    #[cold]
    fn close_bindings(&mut self) {
        while let Some(binding) = pop_binding(self.bindings.bytes()).filter(|binding| binding.depth == self.depth) {
            self.bindings.truncate(binding.below.len());
            self.binding_count -= 1;
            self.default_is_roots = false;
        }
        self.binding_depth = pop_binding(self.bindings.bytes()).map_or(0, |binding| binding.depth);
    }
}
