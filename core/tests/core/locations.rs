use junit_collision_core::diagnose::{Candidate, is_dependency_frame};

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
        ("src\\a.cpp(31): error", "src/a.cpp:31"),
        ("a.cs(3,14): error", "a.cs:3:14"),
        ("at A.B() in /ci/shop/A.cs:line 42", "A.cs:42"),
        ("test/a_test.dart 12:5  main", "test/a_test.dart:12:5"),
        ("at file:///ci/shop/a%20b/c.js:3:9", "a b/c.js:3:9"),
        ("at f (/ci/shop/a b/c.js:3:9)", "a b/c.js:3:9"),
        ("# ./spec/a_spec.rb:5:in `block'", "spec/a_spec.rb:5"),
        ("at A.B() in /ci/shop/My App (x)/A.cs:line 1", "My App (x)/A.cs:1"),
        ("in /tmp failed at src/a.py:3", "src/a.py:3"),
        ("f@/ci/shop/test/a.js:7:3", "test/a.js:7:3"),
        ("错误：源/a.py:8", "源/a.py:8"),
        ("in ‘src/a.c:8’", "src/a.c:8"),
        ("at f (webpack://shop/./e2e/a.cy.js:8:20)", "e2e/a.cy.js:8:20"),
        ("(webpack:///src/a.spec.js:8:20 <- test.js:100:3)", "src/a.spec.js:8:20"),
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
        "user/pw@db.example.com:5432 api.example.pl:443",
        "package:matcher/src/expect.dart 149:31 (dart:core/list.dart:343:5) _testmain.go:47",
        "a.py:0 a.py: 5 tests/a.py::test_b",
    ];
    for text in texts {
        assert_eq!(locate("classname='shop.tests.test_cart' name='/etc/a.conf'", text), "", "{text}");
    }
    for classname in ["example.com/shop/yaml.v3", "github.com/nats-io/nats.go", "GET /users.json", "bin/Shop.Tests.dll"]
    {
        assert_eq!(locate(&format!("classname='{classname}'"), ""), "");
    }
}

#[test]
fn the_declared_file_wins_and_takes_its_line_from_the_text() {
    assert_eq!(locate("file='./t/a.py' line='4' col='2'", "lib/b.py:1\n/ci/shop/t/a.py:7\nt/a.py:9"), "t/a.py:7");
    assert_eq!(locate("file='/ci/shop/t/a.py' line='4' col='2'", "lib/b.py:1 not/a.py:3"), "t/a.py:4:2");
    assert_eq!(locate("classname='t/a.js'", "lib/b.js:1"), "t/a.js");
    assert_eq!(locate_in("", "name='t\\a.js'", "classname='A.b'", "<failure>a.js:3</failure>"), "t/a.js:3");
    assert_eq!(locate("classname='/robots.txt'", "t/a.js:3"), "t/a.js:3");
    assert_eq!(locate("file='/ci/shop/a.js'", "(/ci/shop/lib/a.js:3:1)\n/ci/shop/a.js:30:1"), "a.js:30:1");
    assert_eq!(
        locate("classname='app/(shop)/my page.tsx'", "❯ app/(shop)/my page.tsx:8:2"),
        "app/(shop)/my page.tsx:8:2"
    );
    assert_eq!(locate("file='Dockerfile'", "Dockerfile:3 DL3008"), "Dockerfile:3");
    assert_eq!(locate("file='t/a.exs:5'", ""), "t/a.exs:5");
    assert_eq!(locate_in("/ci", "name='/ci/src/a.py'", "classname='/ci/src/a' line='3'", "<failure/>"), "src/a.py:3");
}

#[test]
fn a_python_tests_declared_line_is_given_only_where_its_base_is_known() {
    for (suite, line, place) in [("pytest", 8, "t/a.py:9"), ("pytest", 0, "t/a.py:1"), ("unit", 8, "t/a.py")] {
        let case = format!("name='test_a' file='t/a.py' line='{line}'");
        assert_eq!(locate_in("", &format!("name='{suite}'"), &case, "<failure>no</failure>"), place);
    }
}

#[test]
fn the_tests_own_frame_wins_over_a_librarys_and_over_a_namesake() {
    let frames = [
        ("com.shop.optional.CartTest", "at java.base/java.util.Optional.get(Optional.java:143)"),
        ("com.shop.cart.CartTest", "at com.shop.cart.Cart.add(Cart.java:50)"),
        ("Shopping cart", "at org.assertj.core.api.Fail.fail(Fail.java:55)"),
        ("tests.mock.CartTest", "/usr/lib/python3.11/unittest/mock.py:1369"),
    ];
    for (classname, frame) in frames {
        let text = format!("{frame}\nat com.shop.CartTest.adds(CartTest.java:12)");
        assert_eq!(locate(&format!("classname='{classname}'"), &text), "CartTest.java:12", "{frame}");
    }
}

#[test]
fn without_one_the_result_then_the_text_then_the_suite_decide() {
    let in_suite = |case: &str, body: &str| locate_in("/ci/shop", "name='orders'", case, body);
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
    assert_eq!(in_suite("", "<system-out>o.c:1</system-out><failure/>"), "o.c:1");
    assert_eq!(in_suite("", "<failure>why</failure><system-out>o.c:1</system-out>"), "");
    assert_eq!(locate("name='/ci/shop/t/broken.js'", "failed"), "t/broken.js");
}

fn candidates(case: &str, text: &str) -> Vec<String> {
    let log = format!("<testsuite><testcase {case}><failure>{text}</failure></testcase></testsuite>");
    diagnosed(log.as_bytes(), "/ci/shop", 7, |outcome| {
        let spell = |place: Candidate<'_>| format!("{}:{}", place.path.escape_ascii(), place.line.unwrap_or(0));
        outcome.failures().next().unwrap().candidates.map(spell).collect()
    })
}

#[test]
fn candidates_are_the_test_then_its_helper_then_source_then_quoted_paths() {
    let text = "Error: config/a.js:1: bad\n at f (src/cart.js:2:1)\n at g (src/cart.js:9:1)\n at h (node_modules/x/i.js:1:1)\n \
        at i (spec/helpers/money.js:3:1)\n at j (spec/checkoutSpec.js:4:1)";
    let ranked = ["spec/checkoutSpec.js:4", "spec/helpers/money.js:3", "src/cart.js:2", "config/a.js:1"];
    assert_eq!(candidates("classname='Cart'", text), ranked);
    assert_eq!(candidates("", "Error: see tests/a_test.js:1 for more\n at f (src/b.js:2:1)")[0], "src/b.js:2");
    assert_eq!(candidates("", " at f (t/money.js:1:1)\n at g (t/cart.js:2:1)")[0], "t/cart.js:2");
    assert_eq!(candidates("", "File \"a.py\", line 1, in f\nFile \"b.py\", line 2, in g"), ["b.py:2", "a.py:1"]);
}

#[test]
fn a_compiled_file_or_a_shared_helper_is_not_the_tests_own() {
    assert_eq!(locate("file='bin/Shop.Tests.dll'", "at A.B() in /ci/shop/A.cs:line 4"), "A.cs:4");
    assert_eq!(locate("file='./spec/spec_helper.rb'", "no\n./spec/a_spec.rb:9:in `new'"), "spec/a_spec.rb:9");
    assert_eq!(locate_in("", "file='test/a.js'", "", "<failure>at f (src/b.js:1:1)</failure>"), "test/a.js");
}

#[test]
fn the_line_is_the_failing_one_in_the_tests_function() {
    let cases = [
        ("    a_test.go:16: starting\n    a_test.go:17: seeded\n    a_test.go:18: 3 rows", "a_test.go:18"),
        ("a_test.go:7: got 1, want 2\na_test.go:9: cleaning up", "a_test.go:7"),
        ("Expected: \"t/a.js:1\"\n - t/a.js:2\n at f (t/a.js:19:3)", "t/a.js:19:3"),
        ("at shop.CartTest.check(CartTest.java:30)\nat shop.CartTest.adds(CartTest.java:12)", "CartTest.java:12"),
        ("1: shop::total\n  at ./src/lib.rs:3:5\n2: shop::tests::adds\n  at ./src/lib.rs:20:9", "src/lib.rs:20:9"),
        ("1) adds (CartTest)\n  test/a_test.exs:4\n  no\n    test/a_test.exs:5: (test)", "test/a_test.exs:5"),
        ("a.spec.ts:3:5 › adds\n\nError: no\n at /ci/shop/e2e/a.spec.ts:5:20", "e2e/a.spec.ts:5:20"),
    ];
    for (text, place) in cases {
        assert_eq!(locate("name='adds'", text), place, "{text}");
    }
}

#[test]
fn a_file_and_its_line_may_stand_apart() {
    assert_eq!(locate("", "FAILURE:\n- file   : cart_test.cpp\n- line   : 11"), "cart_test.cpp:11");
    assert_eq!(locate("", "[{cart,f,1,[{file,\"src/cart.erl\"},{line,8}]}]"), "src/cart.erl:8");
    assert_eq!(locate("classname='src/a.js'", "line 2, col 9, Error - unused"), "src/a.js:2:9");
    assert_eq!(locate("classname='src/a.js'", "Expecting value: line 1 column 2\n12:30:05 done"), "src/a.js");
    assert_eq!(locate("name='Sniff at /ci/shop/src/a.php (3:6)'", ""), "src/a.php:3:6");
    assert_eq!(locate("name='cart.py'", "5:1 F401 unused"), "cart.py:5:1");
    assert_eq!(locate("classname='Node.js'", "no"), "");
    assert_eq!(locate("file='mypy' line='1'", "shop/cart.py:4: error: no"), "shop/cart.py:4");
    assert_eq!(locate("classname='cart.go:12:3'", ""), "cart.go:12:3");
}

#[test]
fn paths_of_other_machines_and_servers_are_kept() {
    assert_eq!(locate("", "at f (D:\\a\\shop\\t\\a.js:3:1)"), "D:/a/shop/t/a.js:3:1");
    assert_eq!(locate("", "at f (http://localhost:9876/base/t/a.js?5f3a:3:1)"), "/base/t/a.js:3:1");
    assert_eq!(locate("file='t/a.js'", "at f (/app/t/a.js:3:1)"), "t/a.js:3:1");
    assert_eq!(locate("", "at f (t/user flows/a.js:3:1)"), "t/user flows/a.js:3:1");
    assert_eq!(locate("", "File \"/opt/python/lib/python3.11/json/__init__.py\", line 3, in loads"), "");
}

#[test]
fn only_an_error_may_have_its_innermost_frame_in_a_dependency() {
    let innermost = |tag: &str| {
        let text = "at a (node_modules/pg/a.js:1:1)\nat b (src/db.js:2:1)\nat c (t/a.js:3:1)";
        let log = format!("<testsuite><testcase><{tag}>{text}</{tag}></testcase></testsuite>");
        diagnosed(log.as_bytes(), "", 9, |outcome| outcome.failures().next().unwrap().innermost.unwrap().line)
    };
    assert_eq!([innermost("error"), innermost("failure")], [Some(1), Some(2)]);
}

#[test]
fn frames_in_dependencies_are_told_from_other_lines() {
    for line in ["  at f (node_modules/a/b.js:1:2)", "\tat org.junit.Assert.fail(Assert.java:89)", "at f (node:fs:1:2)"]
    {
        assert!(is_dependency_frame(line.as_bytes()), "{line}");
    }
    for line in ["  at f (src/b.js:1:2)", "Error: cannot parse node_modules/a/b.js:1 here", ""] {
        assert!(!is_dependency_frame(line.as_bytes()), "{line}");
    }
}
