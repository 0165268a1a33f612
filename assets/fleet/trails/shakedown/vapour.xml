<?xml version="1.0" encoding="UTF-8"?>
<trail name="vapour wake">
 <shader>trail/nebula.frag</shader>
 <thickness>5</thickness>
 <ttl>1.6</ttl>
 <nebula>1</nebula>
 <idle r="0.75" g="0.6" b="1" a="0.35" />
 <glow r="0.75" g="0.6" b="1" a="0.45" />
 <afterburn r="0.85" g="0.7" b="1" a="0.55" />
</trail>
