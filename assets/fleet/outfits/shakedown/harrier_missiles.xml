<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Harrier Missiles">
 <general>
  <slot>weapon</slot>
  <size>medium</size>
  <mass>19</mass>
  <cpu>-16</cpu>
  <price>96000</price>
  <description>Locks on, then leads its target all the way in.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="launcher" secondary="1">
  <gfx>shakedown/missile</gfx>
  <sound>shakedown/missile</sound>
  <sound_hit>shakedown/hit</sound_hit>
  <delay>1.8</delay>
  <amount>10</amount>
  <ammo_mass>0.5</ammo_mass>
  <reload_time>8</reload_time>
  <lockon>0.8</lockon>
  <iflockon>0.15</iflockon>
  <arc>70</arc>
  <ai>smart</ai>
  <duration>4</duration>
  <speed>0</speed>
  <accel>420</accel>
  <speed_max>460</speed_max>
  <turn>150</turn>
  <trail_generator x="-5">smoke plume</trail_generator>
  <damage>
   <type>impact</type>
   <physical>55</physical>
   <penetrate>35</penetrate>
  </damage>
 </specific>
</outfit>
