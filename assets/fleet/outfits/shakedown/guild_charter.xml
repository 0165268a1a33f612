<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Guild Charter">
 <general>
  <price>250000</price>
  <description>Permits its holder to command a warship.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="license">
  <provides>Guild Charter</provides>
 </specific>
</outfit>
