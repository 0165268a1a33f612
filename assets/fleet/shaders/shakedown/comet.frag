/* A bolt with a bright head and a tail that flickers.
 *
 * Copy this file to make a bolt of your own. The game draws it on a square, which reaches as far
 * to each side as the `size` in the outfit's XML. Colours are linear, and not sRGB. */

#include "shakedown/noise.glsl"

const vec3 COLOUR = vec3( 0.05, 0.6, 1.0 );

uniform float u_time; /* The bolt's age in seconds. */
uniform float u_fade; /* Its strength, which falls from 1 to 0 past its falloff. */
uniform float u_r;    /* A random number from 0 to 1, which is this bolt's own. */

in vec2 pos; /* From -1 to 1, with x the way that the bolt flies. */
out vec4 colour_out;

void main()
{
   float behind = clamp( ( 0.6 - pos.x ) / 1.6, 0.0, 1.0 );
   float ripple = noise( vec2( 4.0 * pos.x + 24.0 * u_time, 9.0 * pos.y + 90.0 * u_r ) );
   float gap = length( vec2( max( pos.x - 0.6, 0.0 ), pos.y ) ) / ( 0.34 - 0.2 * behind );
   float glow = max( 1.0 - gap, 0.0 ) * ( 1.0 - behind ) * mix( 1.5, 2.2 * ripple, sqrt( behind ) );

   colour_out.rgb = mix( COLOUR, vec3( 1.0 ), smoothstep( 0.5, 1.2, glow ) );
   colour_out.a = min( 1.6 * glow * glow, 1.0 ) * u_fade;
}
