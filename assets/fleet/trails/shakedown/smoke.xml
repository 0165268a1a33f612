<?xml version="1.0" encoding="UTF-8"?>
<trail name="smoke plume">
 <shader>trail/default.frag</shader>
 <thickness>2.5</thickness>
 <ttl>0.6</ttl>
 <idle r="0.8" g="0.8" b="0.85" a="0.35" />
 <glow r="1" g="0.85" b="0.7" a="0.6" />
 <afterburn r="1" g="0.85" b="0.7" a="0.6" />
</trail>
