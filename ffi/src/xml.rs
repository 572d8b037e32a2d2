//! The tokenizer.

use core::ffi::{c_int, c_void};

use junit_collision_core::xml::{Error, Fault, Handler, Name, Namespace, Policy, Tokenizer};

use crate::cpu;
use crate::handle::{self, State};
use crate::pointer::{bytes, jcc_str, output, sized};
use crate::status::{
    JCC_END, JCC_ERROR_CALLBACK, JCC_ERROR_OUT_OF_ORDER, JCC_ERROR_XML, Outcome, jcc_status, pick, status_of,
};

/// `<name` was read. `data` is the name, with its prefix.
pub const JCC_XML_START_TAG: u32 = 0;
/// An attribute begins. `data` is its name.
pub const JCC_XML_ATTRIBUTE: u32 = 1;
/// `data` is a decoded piece of its value.
pub const JCC_XML_VALUE: u32 = 2;
/// The start tag is complete. `data` is the element's namespace URI, or empty.
pub const JCC_XML_START_TAG_END: u32 = 3;
/// An element ends, even an empty one. `data` is its name.
pub const JCC_XML_END_TAG: u32 = 4;
/// `data` is a decoded piece of text or of a CDATA section.
pub const JCC_XML_TEXT: u32 = 5;
/// Lenient reading has passed a fault. `data` is the cause in words.
pub const JCC_XML_FLAW: u32 = 6;

/// A tokenizer for any XML without a DTD: `feed` it, then `finish`.
pub struct jcc_xml {
    _opaque: (),
}

/// An event of the tokenizer. Only the division of text and values into pieces depends on how input is cut.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct jcc_xml_event {
    /// Valid only during the callback.
    pub data: jcc_str,
    /// From 1, for a start tag and for a fault; otherwise 0.
    pub line: u64,
    /// A `JCC_XML_*`.
    pub kind: u32,
    /// For a fault, a `JCC_FAULT_*`; otherwise 0.
    pub fault: u32,
}

/// Returns 0, or anything else to stop.
pub type jcc_xml_event_fn = Option<unsafe extern "C" fn(context: *mut c_void, event: *const jcc_xml_event) -> c_int>;

/// The settings of a tokenizer. Zeroes are the defaults.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct jcc_xml_options {
    /// `sizeof(jcc_xml_options)`.
    pub size: usize,
    /// Receives each event. With NULL, the input is only checked.
    pub on_event: jcc_xml_event_fn,
    /// Passed to it.
    pub context: *mut c_void,
    /// 1 to read past faults whose meaning is plain, or 0 to accept only well-formed XML.
    pub lenient: u32,
    /// The deepest nesting, where the root has depth 1; 0 means 64.
    pub max_depth: u32,
}

const DEFAULT_DEPTH: u32 = 64;

enum Stop {
    Fault(Fault),
    Callback,
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

struct Relay(jcc_xml_options);

fn fault_event(fault: Fault, line: u64) -> jcc_xml_event {
    jcc_xml_event { data: fault.message().as_bytes().into(), line, kind: JCC_XML_FLAW, fault: fault as u32 }
}

impl Relay {
    fn relay(&self, event: jcc_xml_event) -> Result<(), Stop> {
        // SAFETY: the header's rule for callbacks; the event and its data are valid during the call.
        match self.0.on_event.map_or(0, |on_event| unsafe { on_event(self.0.context, &raw const event) }) {
            0 => Ok(()),
            _ => Err(Stop::Callback),
        }
    }

    fn send(&self, kind: u32, data: &[u8], line: u64) -> Result<(), Stop> {
        self.relay(jcc_xml_event { data: data.into(), line, kind, fault: 0 })
    }
}

impl Handler for Relay {
    type Error = Stop;

    fn start_tag(&mut self, name: Name<'_>, line: u64) -> Result<(), Stop> {
        self.send(JCC_XML_START_TAG, name.bytes, line)
    }

    fn attribute(&mut self, name: Name<'_>) -> Result<bool, Stop> {
        self.send(JCC_XML_ATTRIBUTE, name.bytes, 0).map(|()| self.wants_text())
    }

    fn value(&mut self, piece: &[u8]) -> Result<(), Stop> {
        self.send(JCC_XML_VALUE, piece, 0)
    }

    fn start_tag_end(&mut self, namespace: Namespace<'_>) -> Result<(), Stop> {
        self.send(JCC_XML_START_TAG_END, namespace.uri, 0)
    }

    fn end_tag(&mut self, name: Name<'_>) -> Result<(), Stop> {
        self.send(JCC_XML_END_TAG, name.bytes, 0)
    }

    fn wants_text(&self) -> bool {
        self.0.on_event.is_some()
    }

    fn text(&mut self, piece: &[u8]) -> Result<(), Stop> {
        self.send(JCC_XML_TEXT, piece, 0)
    }

    fn flaw(&mut self, fault: Fault, line: u64) -> Result<(), Stop> {
        self.relay(fault_event(fault, line))
    }
}

struct Stage {
    tokenizer: Tokenizer<'static>,
    relay: Relay,
    refusal: Option<jcc_xml_event>,
}

impl State for Stage {
    type Opaque = jcc_xml;
    const KIND: usize = 0x6A63_6378;
}

impl Stage {
    fn settle(&mut self, result: Result<(), Error<Stop>>) -> Outcome {
        result.map_err(|Error { kind, line }| match kind {
            Stop::Callback => JCC_ERROR_CALLBACK,
            Stop::Fault(Fault::Stopped) => JCC_ERROR_OUT_OF_ORDER,
            Stop::Fault(fault) => {
                self.refusal = Some(fault_event(fault, line));
                JCC_ERROR_XML
            }
        })
    }
}

fn depth_or_default(max_depth: u32) -> u32 {
    if max_depth == 0 { DEFAULT_DEPTH } else { max_depth }
}

/// A block size in which no input up to this depth gives `JCC_FAULT_SCRATCH_FULL`. Real input needs far less: 2 KiB
/// will do for names of up to 128 bytes.
#[unsafe(no_mangle)]
pub extern "C" fn jcc_xml_size(max_depth: u32) -> usize {
    Tokenizer::scratch_size(depth_or_default(max_depth)).saturating_add(Stage::SIZE)
}

/// Starts a tokenizer in `block`. The options are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_xml_init(
    block: *mut c_void,
    size: usize,
    options: *const jcc_xml_options,
    xml: *mut *mut jcc_xml,
) -> jcc_status {
    // SAFETY: the header's rules for blocks, options and outputs.
    status_of(|| unsafe {
        let options = sized(options)?;
        let xml = output(xml)?;
        let policy = pick(&[Policy::Strict, Policy::Lenient], options.lenient)?;
        let start = |rest: &'static mut [u8]| {
            (rest.len() >= Tokenizer::MIN_SCRATCH).then(|| {
                let mut tokenizer = Tokenizer::new(rest, policy, depth_or_default(options.max_depth));
                tokenizer.set_vector_level(cpu::level());
                Stage { tokenizer, relay: Relay(options), refusal: None }
            })
        };
        xml.write(handle::create(block, size, start)?);
        Ok(())
    })
}

/// Reads the next chunk. After `JCC_ERROR_XML` or `JCC_ERROR_CALLBACK`, further input is out of order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_xml_feed(xml: *mut jcc_xml, data: *const c_void, len: usize) -> jcc_status {
    // SAFETY: the header's rules for handles and inputs.
    unsafe {
        handle::enter(xml, |stage: &mut Stage| {
            let result = stage.tokenizer.feed(bytes(data, len)?, &mut stage.relay);
            stage.settle(result)
        })
    }
}

/// Ends the input, which may show it to be empty or cut off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_xml_finish(xml: *mut jcc_xml) -> jcc_status {
    // SAFETY: the header's rule for handles.
    unsafe {
        handle::enter(xml, |stage: &mut Stage| {
            let result = stage.tokenizer.finish(&mut stage.relay);
            stage.settle(result)
        })
    }
}

/// Gives the fault that caused `JCC_ERROR_XML`, with static words, or `JCC_END` if there was none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_xml_error(xml: *mut jcc_xml, error: *mut jcc_xml_event) -> jcc_status {
    // SAFETY: the header's rules for handles and outputs.
    unsafe {
        handle::enter(xml, |stage: &mut Stage| {
            output(error)?.write(stage.refusal.ok_or(JCC_END)?);
            Ok(())
        })
    }
}
