<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="checkout" tests="1" failures="1">
  <testcase classname="cart.CheckoutTest" name="rejects_expired_coupon" time="0.011"/>
  <testcase classname="cart.CheckoutTest" name="rejects_expired_coupon" time="0.010"/>
  <testcase classname="cart.CheckoutTest" name="rejects_expired_coupon" time="0.012">
    <failure message="the coupon was accepted"/>
  </testcase>
</testsuite>
