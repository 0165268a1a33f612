<?xml version="1.0" encoding="UTF-8"?>
<trail name="ion wake">
 <shader>trail/default.frag</shader>
 <thickness>3.5</thickness>
 <ttl>0.55</ttl>
 <accel_mod>0.4</accel_mod>
 <accel_base>40</accel_base>
 <idle r="0.4" g="0.6" b="1" a="0.14" scale="0.7" />
 <glow r="0.3" g="0.75" b="1" a="0.85" />
 <afterburn r="1" g="0.6" b="0.25" a="0.95" scale="1.6" />
</trail>
