use crate::support::diagnosed;

fn locate_in(root: &str, suite: &str, case: &str, body: &str) -> String {
    let log = format!("<testsuite {suite}><testcase {case}>{body}</testcase></testsuite>");
    diagnosed(log.as_bytes(), root, 5, |outcome| {
        let failure = outcome.failures().next().unwrap();
        let numbers = failure.line.into_iter().chain(failure.col).map(|number| format!(":{number}"));
        numbers.fold(String::from_utf8_lossy(failure.file.unwrap_or_default()).into_owned(), |place, number| {
            place + &number
        })
    })
}

fn locate(case: &str, text: &str) -> String {
    locate_in("/ci/shop", "", case, &format!("<failure>{text}</failure>"))
}

#[test]
fn references_have_general_shapes() {
    let cases = [
        ("at f (test/a.js:8:12)", "test/a.js:8:12"),
        ("a_test.go:7: got 2", "a_test.go:7"),
        ("  File \"/ci/shop/my tests/a.py\", line 3, in f", "my tests/a.py:3"),
        ("(in test file test/a.bats, line 4)", "test/a.bats:4"),
        ("at t/a.t line 12.", "t/a.t:12"),
        ("in /ci/shop/a.php on line 9", "a.php:9"),
        ("src\\a.cpp(31): error", "src\\a.cpp:31"),
        ("a.cs(3,14): error", "a.cs:3:14"),
        ("at A.B() in /ci/shop/A.cs:line 42", "A.cs:42"),
        ("test/a_test.dart 12:5  main", "test/a_test.dart:12:5"),
        ("at file:///ci/shop/a%20b/c.js:3:9", "a b/c.js:3:9"),
        ("at f (/ci/shop/a b/c.js:3:9)", "a b/c.js:3:9"),
        ("# ./spec/a_spec.rb:5:in `block'", "spec/a_spec.rb:5"),
        ("[src/a.rs:3] app/[id]/b.ts:4", "src/a.rs:3"),
        ("❯ app/[id]/b.ts:4", "app/[id]/b.ts:4"),
        ("#x1B[1mtests/a.py#x1B[0m:7: AssertionError", "tests/a.py:7"),
    ];
    for (text, place) in cases {
        assert_eq!(locate("name='t'", text), place, "{text}");
        assert_eq!(locate("name='t'", &format!("{} {text}", "word ".repeat(2000))), place, "{text}");
    }
    assert_eq!(locate_in("C:\\ci", "", "", "<failure>in c:\\ci\\T.cs:line 4</failure>"), "T.cs:4");
    assert_eq!(locate_in("C:\\ci", "", "", "<failure>at file:///C:/ci/a.js:4:1</failure>"), "a.js:4:1");
}

#[test]
fn a_location_is_never_invented() {
    let texts = [
        "connect to db.example.com:5432 or 127.0.0.1:80 failed at 12.30:15",
        "GET http://localhost:3000/a/b.js:1 and https://a.b/c.js:2",
        "list.get(1) == x.c(2) and s[a.start:5]",
        "at node:internal/a.js:1 at ext:cli/b.js:2 at /usr/lib/c.py:3 at node_modules/d/e.js:4",
        "at org.junit.Assert.fail(Assert.java:89)",
        "a.py:0 a.py: 5 tests/a.py::test_b",
    ];
    for text in texts {
        assert_eq!(locate("classname='shop.tests.test_cart' name='/etc/a.conf'", text), "", "{text}");
    }
    assert_eq!(locate("classname='example.com/shop/yaml.v3'", ""), "");
}

#[test]
fn the_declared_file_wins_and_takes_its_line_from_the_text() {
    assert_eq!(locate("file='./t/a.py' line='4' col='2'", "lib/b.py:1\n/ci/shop/t/a.py:7\nt/a.py:9"), "t/a.py:7");
    assert_eq!(locate("file='/ci/shop/t/a.py' line='4' col='2'", "lib/b.py:1 not/a.py:3"), "t/a.py:4:2");
    assert_eq!(locate("classname='t/a.js'", "lib/b.js:1"), "t/a.js");
    assert_eq!(locate_in("", "name='t\\a.js'", "classname='A.b'", "<failure>a.js:3</failure>"), "t\\a.js:3");
    assert_eq!(locate("classname='GET /users.json'", "t/a.js:3"), "t/a.js:3");
}

#[test]
fn without_one_the_result_then_the_text_then_the_suite_decide() {
    let in_suite = |case: &str, body: &str| locate_in("/ci/shop", "name='orders' file='s.js'", case, body);
    assert_eq!(in_suite("classname='a/b'", "<failure file='r.c' line='5'>x.c:1</failure>"), "r.c:5");
    assert_eq!(
        in_suite("classname='Shop.CartTest'", "<failure>lib/x.rb:1 /else/cart_test.rb:2</failure>"),
        "/else/cart_test.rb:2"
    );
    assert_eq!(in_suite("", "<failure>lib/order.js:1 vendor/orders.js:2 t/orders.js:3</failure>"), "t/orders.js:3");
    assert_eq!(
        in_suite("classname='com.shop.T'", "<error>at io.lib.A.f(A.java:1)\nat com.shop.B.g(B.java:2)</error>"),
        "B.java:2"
    );
    assert_eq!(in_suite("", "<failure message='m.c:1'/>"), "m.c:1");
    assert_eq!(in_suite("", "<failure/><system-out>o.c:1</system-out>"), "o.c:1");
    assert_eq!(in_suite("", "<failure>why</failure><system-out>o.c:1</system-out>"), "s.js");
    assert_eq!(locate("name='/ci/shop/t/broken.js'", "failed"), "t/broken.js");
}
