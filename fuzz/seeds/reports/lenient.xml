log
<testsuites><testcase name="a < &"><skipped/><failure>]]> ÿ&#xD800;</failure></testcase><testcase/><x:y/></testsuites>
<?xml version="1.0"?><testrun><testsuite><error/></testsuite></testrun>