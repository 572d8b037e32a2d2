<?xml version="1.0" standalone="yes"?>
<?pi x?><a:testsuites xmlns:a="u" xmlns="u"><!-- c --><testsuite name='é &amp; &#x65E5;' hostname="h" file="f">
<testcase classname="C" name="&lt;a&gt; is &quot;b&quot; and then some more text to fill a window" status="notrun"><system-out><![CDATA[]] <x> a long run of text that fills more than a whole vector of input
]]></system-out></testcase></testsuite></a:testsuites>