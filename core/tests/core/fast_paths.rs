//! Holds the tokenizer's fast paths against its plain steps, which are all that one byte at a time can reach.
//!
//! The fast paths are: remembered attribute openings, literal names, indentation, skipping text, values and
//! properties, the table of common references, decoding in bulk, and the vector scans at each level.

use fastrand::Rng;
use fearless_simd::Level;
use junit_collision_core::audit::{Identity, Options};
use junit_collision_core::xml::Policy;

use crate::selective::{ATTRIBUTES, ELEMENTS, read};
use crate::support::{WHOLE, audit_files};

const VALID: &str = "&lt;|&gt;|&amp;|&quot;|&apos;|&#9;|&#10;|&#13;|&#34;|&#39;|&#x9;|&#xA;|&#xD;|&#x27;|&#x22;|&#100;|\
    &#x1F389;|&#233;|\n|\r\n|\r|\t|] |]] |>|é|日|，|\u{FFFD}|🎉|- |? ";
const FAULTY: &str = "&|&lt|&l;|&nbsp;|&#1;|&#xD800;|&#xFFFF;|<|<a|<testcase |]]>|--|?>|\0|\x1B|\u{FFFE}|\u{FFFF}|\"|'";
const SPACES: [&str; 6] = [" ", "\n", "\r\n    ", "\t", "\r", "\n                              "];

struct Writer {
    rng: Rng,
    xml: Vec<u8>,
    has_faults: bool,
    /// Like a real program, it mostly keeps to one layout.
    layout: u64,
}

impl Writer {
    fn put(&mut self, text: &str) {
        self.xml.extend(text.as_bytes());
    }

    fn characters(&mut self) {
        let most = [2, 8, 200][self.rng.usize(..3)];
        for _ in 0..self.rng.usize(..most) {
            let run = [0, 0, 1, 3, 10, 40][self.rng.usize(..6)];
            self.xml.extend(b"x".repeat(self.rng.usize(..=run)));
            if self.has_faults && self.rng.usize(..400) == 0 {
                self.xml.push(self.rng.u8(0x80..));
            }
            let pieces = if self.has_faults && self.rng.usize(..100) == 0 { FAULTY } else { VALID };
            let piece = self.rng.choice(pieces.split('|').collect::<Vec<_>>()).unwrap();
            self.put(piece);
        }
    }

    fn attributes(&mut self) {
        let mut layout = Rng::with_seed(if self.rng.usize(..5) == 0 { self.rng.u64(..) } else { self.layout });
        let mut names = [ATTRIBUTES, &[b"names", b"id", "é".as_bytes(), b"xmlns", b"xmlns:q", b"p:name"]].concat();
        layout.shuffle(&mut names);
        names.truncate(layout.usize(..8));
        if self.has_faults && self.rng.usize(..10) == 0 {
            names.extend(layout.choice(names.clone()));
        }
        for name in names {
            let quote = ["\"", "'"][layout.usize(..2)];
            self.put(SPACES[layout.usize(..SPACES.len())]);
            self.xml.extend(name);
            self.put(["=", "=", "=", "\n= "][layout.usize(..4)]);
            self.put(quote);
            if name.starts_with(b"xmlns") || self.rng.bool() {
                let len = self.rng.usize(..70);
                self.put(&"v".repeat(len));
            } else {
                self.characters();
            }
            self.put(quote);
        }
    }

    fn element(&mut self, depth: usize) {
        let names = [ELEMENTS, &[b"testcases", b"p:testcase", b"b", b"testcase", b"testcase", b"testcase"]].concat();
        let name = self.rng.choice(names).unwrap();
        self.xml.extend([b"<", name].concat());
        self.attributes();
        let ending = [">", " >", "/>", " />", "\n/>"][self.rng.usize(..if depth < 2 { 2 } else { 5 })];
        self.put(ending);
        if ending.contains('/') {
            return;
        }
        for _ in 0..self.rng.usize(..if depth < 3 { 9 } else { 1 }) {
            match self.rng.usize(..9) {
                0 => self.section("<![CDATA[", "]]>"),
                1 => self.section("<!--", "-->"),
                2 => self.section("<?p ", "?>"),
                3 => self.characters(),
                kind => {
                    self.put(SPACES[kind - 4]);
                    self.element(depth + 1);
                }
            }
        }
        self.xml.extend([b"</", name, b">"].concat());
    }

    fn section(&mut self, opener: &str, closer: &str) {
        self.put(opener);
        self.characters();
        self.put(closer);
    }
}

/// Every level of vector instructions that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::try_detect().unwrap_or(Level::baseline());
    #[cfg(target_arch = "x86_64")]
    let lower = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let lower = [None];
    lower.into_iter().flatten().chain([Level::baseline(), best]).collect()
}

#[test]
fn fast_paths_read_what_the_plain_steps_read() {
    let levels = levels();
    for seed in 0..120 {
        let mut writer = Writer { rng: Rng::with_seed(seed), xml: Vec::new(), has_faults: seed % 2 == 1, layout: seed };
        writer.put("<root xmlns:p='u'>");
        writer.element(1);
        writer.put("</root>");
        let Writer { mut rng, xml, has_faults, .. } = writer;
        let policy = [Policy::Strict, Policy::Lenient, Policy::Salvage][seed as usize % 3];
        let choices = [0, u64::MAX, rng.u64(..), rng.u64(..)][rng.usize(..4)];
        let plain = read(&xml, policy, choices, 1, |_| {});
        assert!(has_faults || (plain.1.is_empty() && plain.2.is_ok()), "seed {seed}: {:?}", plain.2);
        for &level in &levels {
            let chunk = if rng.bool() { WHOLE } else { rng.usize(60..400) };
            let fast = read(&xml, policy, choices, chunk, |tokenizer| tokenizer.set_vector_level(level));
            assert!(fast == plain, "seed {seed}, {level:?}, chunks of {chunk}");
        }
    }
}

#[test]
fn each_piece_is_read_the_same_at_each_place_in_a_window() {
    let levels = levels();
    for piece in VALID.split('|').chain(FAULTY.split('|')) {
        for (offset, &level) in
            [0, 25, 27, 28, 29, 30, 31, 32, 58, 59, 60, 61, 62, 63, 64].iter().zip(levels.iter().cycle())
        {
            let text = format!("&lt;{}{piece}{}", "x".repeat(offset.max(&4) - 4), "y".repeat(80));
            for xml in [
                format!("<a>{text}<b/></a>"),
                format!("<a n='{text}'><b/></a>"),
                format!("<a><![CDATA[{text}]]><b/></a>"),
            ] {
                for choices in [0, u64::MAX] {
                    let read =
                        |chunk| read(xml.as_bytes(), Policy::Lenient, choices, chunk, |it| it.set_vector_level(level));
                    assert_eq!(read(WHOLE), read(1), "{xml:?}");
                }
            }
        }
    }
}

#[test]
fn properties_that_are_passed_over_are_still_checked_and_their_lines_counted() {
    const USUAL: &str = "\n  <property name='k' value='v'/>";
    const OTHERS: &str = "<property/>|<property name='k' />|\n<property\n name='k'\n\n value='v'/>|\r\n\t<property name='k'/>|\
        \n<property name='k' name='k'/>|\n<property name='k' value='&lt;\n'/>|\n<property name='k' value='&x;'/>|\
        \n<property name='k' value='<'/>|\n<property name='k' value='\x1B'/>|\n<property name='k'value='v'/>|\
        \n<property id='k' id='k'/>|\n<property name='k' p:value='v'/>|\n<property name='k' value='v'>|\
        \n<property name='k'><testcase name='t'/></property>|\n<propertyname='k'/>|\n<property- name='k'/>|\
        \n<p:property name='k'/>|\n<property name='testrail_case_field' value='custom_automation_id:a'/>";
    let mut verdicts = std::collections::BTreeSet::new();
    for seed in 0..600 {
        let mut rng = Rng::with_seed(seed);
        let other = rng.choice(OTHERS.split('|').collect::<Vec<_>>()).unwrap();
        let mut some = |rarity| (0..rng.u8(..7)).map(|_| if rng.u8(..rarity) == 0 { other } else { USUAL }).collect();
        let [outer, inner, after]: [String; 3] = [some(3), some(5), some(200)];
        let xml = format!(
            "<testsuite name='s'><properties>{outer}</properties>\n<testcase classname='c' name='t'><properties>{inner}\
             </properties></testcase>\n<testcase classname='c' name='t'/></testsuite>{}{:40}",
            if seed % 7 == 0 { &after } else { "" },
            ""
        );
        let identity = if seed % 5 == 0 { Identity::TESTRAIL } else { Identity::CLASS_NAME };
        let mut options = Options { identity, strict: rng.bool(), ..Options::default() };
        options.limits.max_depth = [2, 3, 4, 64, 64][rng.usize(..5)];
        let run = |chunk| audit_files(options, &[("a", xml.as_bytes()), ("b", xml.as_bytes())], chunk);
        let plain = run(1);
        assert_eq!(run(WHOLE), plain, "{xml}");
        verdicts.insert(plain["status"].to_string());
    }
    assert_eq!(Vec::from_iter(verdicts), [r#""invalid""#, r#""issues""#]);
}
