//! The strict tokenizer accepts what expat accepts, and gives the same elements, attributes, text and lines.
//! It links the system's libexpat.
#![no_main]

use std::ffi::{CStr, c_char, c_int, c_ulong, c_void};

use junit_collision_core::xml::{Fault, Policy};
use junit_collision_fuzz::support::{Event, WHOLE, tokenize};

type Parser = *mut c_void;

#[link(name = "expat")]
unsafe extern "C" {
    fn XML_ParserCreate(encoding: *const c_char) -> Parser;
    fn XML_SetUserData(parser: Parser, data: *mut c_void);
    fn XML_SetElementHandler(
        parser: Parser,
        start: unsafe extern "C" fn(*mut Log, *const c_char, *const *const c_char),
        end: unsafe extern "C" fn(*mut Log, *const c_char),
    );
    fn XML_SetCharacterDataHandler(parser: Parser, text: unsafe extern "C" fn(*mut Log, *const u8, c_int));
    fn XML_Parse(parser: Parser, data: *const u8, len: c_int, is_final: c_int) -> c_int;
    fn XML_GetCurrentLineNumber(parser: Parser) -> c_ulong;
    fn XML_GetErrorCode(parser: Parser) -> c_int;
    fn XML_ParserFree(parser: Parser);
}

const XML_ERROR_UNKNOWN_ENCODING: c_int = 18;

#[repr(C)]
struct Log {
    parser: Parser,
    events: *mut Vec<Event>,
}

unsafe extern "C" fn start(log: *mut Log, name: *const c_char, mut attributes: *const *const c_char) {
    // SAFETY: expat passes our `Log`, a C string, and pairs of C strings that end with NULL.
    unsafe {
        let (events, text) = (&mut *(*log).events, |text| CStr::from_ptr(text).to_bytes().to_vec());
        events.push(Event::Start(text(name), XML_GetCurrentLineNumber((*log).parser) as _));
        while !(*attributes).is_null() {
            events.push(Event::Attribute(text(*attributes), text(*attributes.add(1))));
            attributes = attributes.add(2);
        }
    }
}

unsafe extern "C" fn end(log: *mut Log, name: *const c_char) {
    // SAFETY: expat passes our `Log` and a C string.
    unsafe { (*(*log).events).push(Event::End(CStr::from_ptr(name).to_bytes().into())) }
}

unsafe extern "C" fn text(log: *mut Log, data: *const u8, len: c_int) {
    // SAFETY: expat passes our `Log` and `len` bytes.
    let (events, piece) = unsafe { (&mut *(*log).events, std::slice::from_raw_parts(data, len as usize)) };
    match events.last_mut() {
        Some(Event::Text(text)) => text.extend(piece),
        _ => events.push(Event::Text(piece.into())),
    }
}

fn expat(input: &[u8]) -> Result<Vec<Event>, c_int> {
    let mut events = Vec::new();
    // SAFETY: the parser, the log and the input all outlive the parse, and the parser is freed once.
    let error = unsafe {
        let parser = XML_ParserCreate(std::ptr::null());
        let mut log = Log { parser, events: &raw mut events };
        XML_SetUserData(parser, (&raw mut log).cast());
        XML_SetElementHandler(parser, start, end);
        XML_SetCharacterDataHandler(parser, text);
        XML_Parse(parser, input.as_ptr(), input.len() as c_int, 1);
        let error = XML_GetErrorCode(parser);
        XML_ParserFree(parser);
        error
    };
    if error == 0 { Ok(events) } else { Err(error) }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut events, ours) = tokenize(input, Policy::Strict, WHOLE);
    events.retain(|event| !matches!(event, Event::Namespace(_)));
    let ascii: String = input.iter().filter(|byte| matches!(byte, 1..0x80)).map(|&byte| char::from(byte)).collect();
    let ascii = ascii.to_ascii_lowercase();
    // Known difference: we follow the WHATWG, for which these labels mean windows-1252.
    if ascii.contains("iso-8859-1") || ascii.contains("us-ascii") {
        return;
    }
    match (ours.map_err(|error| error.kind), expat(input)) {
        (Ok(()), Ok(theirs)) => assert_eq!(events, theirs),
        (Err(_), Err(_)) => {}
        // Known difference: expat has only four encodings.
        (Ok(()), Err(XML_ERROR_UNKNOWN_ENCODING)) => {}
        // Known difference: expat allows the name characters of XML 1.0's fourth edition, and we the fifth's.
        (Ok(()), Err(error)) => {
            let is_wide =
                |event: &Event| matches!(event, Event::Start(name, _) | Event::Attribute(name, _) if !name.is_ascii());
            let may_have_wide_target = ascii.contains("<?") && (!input.is_ascii() || input.contains(&0));
            assert!(events.iter().any(is_wide) || may_have_wide_target, "only expat refuses it: {error}");
        }
        // Known differences: we refuse a DTD, undeclared prefixes, and what passes our bounds.
        (Err(Fault::Doctype | Fault::UndeclaredPrefix), Ok(_)) => {}
        (Err(Fault::TooDeep | Fault::NameTooLong | Fault::TooManyAttributes | Fault::TooManyBindings), Ok(_)) => {}
        // Known difference: expat takes any version number.
        (Err(Fault::BrokenDeclaration), Ok(_))
            if !ascii.contains("version='1.0'") && !ascii.contains("version=\"1.0\"") => {}
        // Known differences: expat lets a label overrule a UTF-8 mark, takes any zero among the first two bytes for
        // UTF-16, and does not check that UTF-16 surrogates are paired.
        (Err(Fault::WrongEncodingLabel), Ok(_)) => {}
        (Err(_), Ok(_)) if input.iter().take(2).any(|byte| matches!(byte, 0 | 0xFE)) => {}
        (Err(fault), Ok(_)) => panic!("only we refuse it: {fault}"),
    }
});
