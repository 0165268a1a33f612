/* A trail of fire, in tongues that stream away from a white-hot core.
 *
 * Copy this file to make a trail of your own. The game draws a trail as a row of quads, and gives
 * each of them the values below. Of each pair, the first is for the end nearer the ship. */

#include "shakedown/noise.glsl"

uniform vec4 c1, c2; /* The colours from the trail's XML. */
uniform vec2 t;      /* The life that each end has left, from 1 to 0. */
uniform float dt;    /* The trail's age in seconds. */
uniform float r;     /* A random number from 0 to 1, which is this trail's own. */

in vec2 pos; /* From 0 to 1: x along the quad, and y across it. */
out vec4 colour_out;

void main()
{
   vec4 colour = mix( c1, c2, pos.x );
   float age = 1.0 - mix( t.x, t.y, pos.x );
   float across = 2.0 * pos.y - 1.0;

   /* The pattern flows astern, and frays the flame more as it ages. */
   float tongues = noise( vec2( 14.0 * age - 13.0 * dt, 2.2 * across + 90.0 * r ) );
   float width = ( 0.45 + 0.55 * smoothstep( 0.0, 0.1, age ) ) * ( 1.0 - 0.5 * age );
   float heat = 1.0 - abs( across ) / width - age * ( 1.5 - 1.7 * tongues );

   colour.rgb = mix( colour.rgb * vec3( 1.0, 0.45, 0.3 ), colour.rgb, smoothstep( 0.1, 0.5, heat ) );
   colour.rgb = mix( colour.rgb, vec3( 1.0, 0.95, 0.8 ), smoothstep( 0.55, 1.0, heat ) );
   colour.a *= smoothstep( 0.0, 0.6, heat ) * ( 1.0 - age ) * ( 1.0 - across * across );
   colour_out = colour;
}
