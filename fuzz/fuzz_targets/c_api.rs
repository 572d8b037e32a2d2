//! Any sequence of calls gives the statuses that the header promises, and the same JSON as the Rust interface.
#![no_main]

use std::ffi::{c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use junit_collision::*;
use junit_collision_core::audit::{Audit, Options};
use junit_collision_fuzz::Choices;
use junit_collision_fuzz::support::json_of;

const PIECES: [&[u8]; 6] = [
    b"<testsuite name='s'>",
    b"<testcase name='t'/>",
    b"<testcase name='t'><skipped/><failure>a/b.c:1</failure></testcase>",
    b"</testsuite>",
    b"<testsuite><testcase/><testcase/></testsuite>",
    b"",
];

/// Reads every byte, so that the sanitizer checks the pointer.
fn touch(texts: &[jcc_str]) -> Vec<u8> {
    // SAFETY: the library promises that a string which is present has `len` bytes.
    let bytes = |text: &jcc_str| unsafe { std::slice::from_raw_parts(text.data.cast::<u8>(), text.len) };
    texts.iter().filter(|text| !text.data.is_null()).flat_map(bytes).copied().collect()
}

unsafe extern "C" fn append(output: *mut c_void, data: *const c_char, len: usize) -> c_int {
    // SAFETY: the context is NULL or a `Vec<u8>`.
    unsafe { output.cast::<Vec<u8>>().as_mut() }
        .map(|output| output.extend(touch(&[jcc_str { data, len }])))
        .is_none()
        .into()
}

unsafe extern "C" fn on_event(handle: *mut c_void, event: *const jcc_xml_event) -> c_int {
    // SAFETY: the context points to the tokenizer's handle, and the event is valid during the call.
    unsafe {
        assert_eq!(jcc_xml_finish(*handle.cast()), JCC_ERROR_OUT_OF_ORDER);
        (touch(&[(*event).data]) == b"stop").into()
    }
}

/// Calls `get`, and reads the strings of its output if it succeeds.
fn item<T>(get: impl FnOnce(*mut T) -> jcc_status, strings: impl FnOnce(T) -> Vec<jcc_str>) -> jcc_status {
    let mut place = MaybeUninit::uninit();
    let status = get(place.as_mut_ptr());
    if status == JCC_OK {
        // SAFETY: outputs are set on success.
        touch(&strings(unsafe { place.assume_init() }));
    }
    status
}

/// Asks for some result, with indices of any size.
unsafe fn read_result(audit: *mut jcc_audit, choices: &mut Choices<'_>) -> jcc_status {
    let [a, b, c] = [(); 3].map(|()| choices.pick(&[0, 1, 2, 3, usize::MAX]));
    let finding = |found: jcc_finding| vec![found.code, found.source, found.message, found.classname, found.name];
    // SAFETY: the caller's handle is valid, and each output is a local.
    unsafe {
        match choices.below(8) {
            0 => item(|to| jcc_audit_summary(audit, to), |_| vec![]),
            1 => item(|to| jcc_audit_file(audit, a, to), |file| vec![file.source]),
            2 => item(|to| jcc_audit_group(audit, a, to), |group| vec![group.code, group.name, group.consumer_key[0]]),
            3 => item(|to| jcc_audit_occurrence(audit, a, b, to), |record| vec![record.source, record.name]),
            4 => item(|to| jcc_audit_suite(audit, a, b, c, to), |name| vec![name]),
            5 => item(|to| jcc_audit_diagnostic(audit, a, to), finding),
            6 => item(|to| jcc_audit_note(audit, a, to), finding),
            _ => jcc_audit_write_text(audit, 1, Some(append), null_mut()),
        }
    }
}

fn chunk<'a>(choices: &mut Choices<'a>) -> &'a [u8] {
    if choices.below(4) == 3 { choices.bytes() } else { choices.pick(&PIECES) }
}

unsafe fn drive_audit(block: *mut c_void, size: usize, choices: &mut Choices<'_>) {
    let (mut options, mut audit) = (MaybeUninit::uninit(), null_mut());
    let (strict, identity) = (choices.below(2), choices.below(6));
    // SAFETY: the caller's block is valid, and every other pointer is to a local or NULL.
    unsafe {
        assert_eq!(jcc_audit_options_init(strict as u32, size_of::<jcc_audit_options>(), options.as_mut_ptr()), JCC_OK);
        let options = jcc_audit_options { identity: identity as u32, fields: JCC_FIELD_NAME, ..options.assume_init() };
        if jcc_audit_init(block, size, &raw const options, &raw mut audit) != JCC_OK {
            return assert!(
                audit.is_null() && (identity == 5 || size < 4096 || !block.addr().is_multiple_of(JCC_BLOCK_ALIGN))
            );
        }
        let identity = ["class-name", "suite-class-name", "gitlab", "testrail", "name"][identity].parse().unwrap();
        let mut twin_block = vec![0; 1 << 17];
        let mut twin =
            Audit::new(&mut twin_block, Options { identity, ..[Options::default(), Options::strict()][strict] })
                .unwrap();
        let (mut is_open, mut is_finished) = (false, false);
        for _ in 0..choices.below(40) {
            let (call, data) = (choices.below(10), chunk(choices));
            let (status, is_in_order) = match call {
                0 | 1 => {
                    (jcc_audit_begin(audit, data.as_ptr().cast(), data.len(), null_mut(), 0), !is_open && !is_finished)
                }
                2..=4 => (jcc_audit_feed(audit, data.as_ptr().cast(), data.len()), is_open),
                5 => (jcc_audit_end(audit), is_open),
                6 => (jcc_audit_fail(audit, data.as_ptr().cast(), data.len()), is_open),
                7 => (jcc_audit_finish(audit), !is_open && !is_finished),
                8 => (item(|to| jcc_audit_wants_more(audit, to), |_| vec![]), is_open),
                _ => (read_result(audit, choices), is_finished),
            };
            assert!(if is_in_order {
                [JCC_OK, JCC_END, JCC_ERROR_CALLBACK].contains(&status)
            } else {
                status == JCC_ERROR_OUT_OF_ORDER
            });
            match call {
                _ if !is_in_order => {}
                0 | 1 => (_, is_open) = (twin.report(data), true),
                2..=4 => twin.current().feed(data),
                5 => ((), is_open) = (twin.current().end(), false),
                6 => ((), is_open) = (twin.current().fail(data), false),
                _ => is_finished |= call == 7,
            }
        }
        assert_eq!(jcc_xml_finish(audit.cast()), JCC_ERROR_BAD_HANDLE);
        let mut json = Vec::<u8>::new();
        if jcc_audit_write_json(audit, Some(append), (&raw mut json).cast()) == JCC_OK {
            let result: serde_json::Value = serde_json::from_slice(&json).unwrap();
            assert!(size < 1 << 17 || result == json_of(&twin.finish()));
        }
    }
}

unsafe fn drive_others(block: *mut c_void, size: usize, choices: &mut Choices<'_>) {
    let (mut xml, mut diagnosis) = (null_mut::<jcc_xml>(), null_mut());
    // SAFETY: the caller's block is valid and holds one handle at a time; every other pointer is to a local or NULL.
    unsafe {
        if choices.flag() {
            let (context, lenient) = ((&raw mut xml).cast(), choices.below(3) as u32);
            let options = jcc_xml_options {
                size: size_of::<jcc_xml_options>(),
                on_event: Some(on_event),
                context,
                lenient,
                max_depth: 0,
            };
            jcc_xml_init(block, size, &raw const options, context.cast());
        } else {
            let root = Some(choices.bytes()).into();
            let options = jcc_diagnosis_options {
                size: size_of::<jcc_diagnosis_options>(),
                root,
                max_failures: choices.below(3) as u32,
            };
            jcc_diagnosis_init(block, size, &raw const options, &raw mut diagnosis);
        }
        for _ in 0..choices.below(30) {
            let (call, data) = (choices.below(6), chunk(choices));
            let status = match call {
                0 => jcc_xml_feed(xml, data.as_ptr().cast(), data.len()),
                1 => jcc_xml_finish(xml),
                2 => item(|to| jcc_xml_error(xml, to), |error| vec![error.data]),
                3 => jcc_diagnosis_feed(diagnosis, data.as_ptr().cast(), data.len()),
                4 => item(|to| jcc_diagnosis_finish(diagnosis, to), |_| vec![]),
                _ => item(
                    |to| jcc_diagnosis_failure(diagnosis, data.len() % 3, to),
                    |found| vec![found.name, found.message, found.file],
                ),
            };
            assert_eq!(status == JCC_ERROR_NULL, if call < 3 { xml.is_null() } else { diagnosis.is_null() });
        }
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let choices = &mut Choices(data);
    let (size, offset) = (choices.pick(&[1 << 17, 1 << 17, 4096, 3400, 1200, 8]), choices.pick(&[0, 0, 0, 8, 1]));
    let mut memory = vec![0xA5_u8; size + offset];
    // SAFETY: the block is the last `size` bytes of `memory`, which nothing else uses.
    unsafe {
        let block = memory.as_mut_ptr().add(offset).cast();
        if choices.below(3) < 2 { drive_audit(block, size, choices) } else { drive_others(block, size, choices) }
    }
});
