/** Shaders for 3D worlds. Positions are relative to the eye, so that floats stay exact far from the origin. */

const CAMERA = `
uniform vec3 right, up, forward;
uniform vec2 lens, depths;

vec4 clip(vec3 point) {
  float depth = dot(point, forward);
  float z = (depth * (depths.y + depths.x) - 2.0 * depths.x * depths.y) / (depths.y - depths.x);
  return vec4(vec2(dot(point, right), dot(point, up)) * lens, z, depth);
}`;

/** `cut` is the slicing plane: its normal, and where along it the plane's layer of cells ends. */
const SHADING = `
uniform vec3 anchor, plain, shades[16], stops[4];
uniform vec4 cut;
uniform vec2 fog;
uniform float span, cell;
uniform int tint;

vec3 ramp(float t) {
  vec3 low = mix(stops[0], stops[1], smoothstep(0.0, 0.36, t));
  return mix(mix(low, stops[2], smoothstep(0.32, 0.68, t)), stops[3], smoothstep(0.66, 1.0, t));
}

/** mark is the cell's age from 0 to 1, or its shade. */
vec3 baseColour(vec3 centre, float mark) {
  float along = dot(centre - anchor, vec3(0.28, -0.14, 0.86)) / span + 0.5;
  vec3 colour = tint == 0 ? plain : tint == 3 ? shades[int(mark)] : ramp(tint == 1 ? 1.0 - abs(mod(along, 2.0) - 1.0) : 1.0 - mark);
  return cut.xyz != vec3(0) && dot(centre, cut.xyz) < cut.w - cell ? mix(colour, backdrop, 0.62) : colour;
}

/** face runs from -1 to 1 across the face; pixels is the cell's size on screen. */
vec3 shade(vec3 colour, vec3 normal, vec2 face, float depth, float pixels) {
  float light = 0.66 + 0.34 * normal.z + 0.12 * abs(normal.y) - 0.14 * abs(normal.x) + 0.2 * min(normal.z, 0.0) * normal.z;
  float rim = smoothstep(0.88 - 2.0 / pixels, 0.96, max(abs(face.x), abs(face.y))) * smoothstep(3.0, 14.0, pixels);
  vec3 lit = mix(colour * light * (0.94 + 0.06 * dot(face, face)), mix(colour, vec3(1), 0.35), 0.55 * rim);
  return mix(lit, backdrop, 0.72 * smoothstep(fog.x, fog.y, depth));
}`;

/** Only the three faces that can be seen are drawn: 18 vertices a cube. */
export const CUBE_VERTEX = `${CAMERA}${SHADING}
layout(location = 0) in vec4 instance;
uniform vec3 corner;
uniform float focus;
flat out vec3 colour, normal;
flat out vec2 size;
out vec2 face;

void main() {
  vec3 centre = corner + instance.xyz + 0.5;
  int axis = gl_VertexID / 6, index = gl_VertexID % 6;
  face = vec2((0x32 >> index) & 1, (0x2c >> index) & 1) * 2.0 - 1.0;
  vec3 outward = vec3(equal(ivec3(axis), ivec3(0, 1, 2)));
  normal = dot(centre, outward) > 0.0 ? -outward : outward;
  float depth = dot(centre, forward), pixels = focus / max(depth, 0.01), radius = max(0.45, 0.6 / pixels);
  size = vec2(depth, pixels);
  colour = baseColour(centre, instance.w);
  gl_Position = clip(centre + radius * (normal + face.x * outward.zxy + face.y * outward.yzx));
  if (dot(centre, cut.xyz) > cut.w) gl_Position = vec4(2, 2, 2, 1);
}`;

export const CUBE_FRAGMENT = `${SHADING}
flat in vec3 colour, normal;
flat in vec2 size;
in vec2 face;
out vec4 pixel;

void main() { pixel = vec4(shade(colour, normal, face, size.x, size.y), 1); }`;

/** Walks each pixel's ray through the packed volume, so the cost does not grow with the number of cells. */
export const VOLUME_FRAGMENT = `${CAMERA}${SHADING}
uniform usampler3D volume;
uniform vec3 corner, low, high;
uniform vec2 screen;
uniform float focus;
uniform bool shaded;
out vec4 pixel;

uvec4 bitsAt(vec3 site) {
  if (any(lessThan(site, low)) || any(greaterThanEqual(site, high))) return uvec4(0);
  ivec3 at = ivec3(site);
  return (texelFetch(volume, ivec3(at.x >> 3, at.yz), 0) >> uint(at.x & 7)) & 1u;
}

bool filled(uvec4 bits) { return bits != uvec4(0); }

void main() {
  vec2 slope = (2.0 * gl_FragCoord.xy / screen - 1.0) / lens;
  vec3 ray = forward + slope.x * right + slope.y * up, eye = -corner / cell;
  ray += vec3(equal(ray, vec3(0))) * 1e-7;
  vec3 entries = min((low - eye) / ray, (high - eye) / ray), exits = max((low - eye) / ray, (high - eye) / ray);
  float t = max(max(entries.x, entries.y), max(entries.z, 0.0)), last = min(exits.x, min(exits.y, exits.z));
  if (t >= last) discard;
  vec3 site = clamp(floor(eye + ray * t), low, high - 1.0), stride = sign(ray);
  vec3 next = (site + max(stride, 0.0) - eye) / ray, crossed = step(entries.yzx, entries) * step(entries.zxy, entries);
  uvec4 bits = bitsAt(site);
  for (int walked = 0; walked < 800 && !filled(bits) && t < last; walked++) {
    crossed = next.x <= min(next.y, next.z) ? vec3(1, 0, 0) : next.y <= next.z ? vec3(0, 1, 0) : vec3(0, 0, 1);
    t = dot(next, crossed);
    next += crossed * stride / ray;
    site += crossed * stride;
    bits = bitsAt(site);
  }
  if (!filled(bits)) discard;

  vec3 normal = -crossed * stride, within = 2.0 * (eye + ray * t - site) - 1.0, u = crossed.zxy, v = crossed.yzx;
  vec2 face = vec2(dot(within, u), dot(within, v));
  vec2 walls = vec2(filled(bitsAt(site + normal + u * sign(face.x))), filled(bitsAt(site + normal + v * sign(face.y))));
  vec3 inset = min(site - low, high - 1.0 - site);
  float open = (1.0 - 0.3 * dot(walls, face * face)) * (0.6 + 0.4 * exp(-0.25 * min(inset.x, min(inset.y, inset.z))));
  float mark = shaded ? dot(vec4(bits), vec4(1, 2, 4, 8)) : float(bits.y + bits.z + bits.w) / 3.0;
  vec3 colour = baseColour(corner + (site + 0.5) * cell, mark);
  pixel = vec4(shade(colour * open, normal, face, t * cell, focus / max(t, 0.01)), 1);
  vec4 place = clip(ray * max(t * cell, depths.x));
  gl_FragDepth = 0.5 + 0.5 * place.z / place.w;
}`;

/** A rectangle from `corner` along `across` and `along`: the floor, or the slicing plane. */
export const SHEET_VERTEX = `${CAMERA}
uniform vec3 corner, across, along;
out vec2 share;

void main() {
  share = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = clip(corner + share.x * across + share.y * along);
}`;

export const SHEET_FRAGMENT = `
uniform vec3 across, along;
uniform vec4 ink;
uniform float spacing, wash;
uniform bool fading;
in vec2 share;
out vec4 pixel;

void main() {
  vec2 at = share * vec2(length(across), length(along)) / spacing, width = fwidth(at);
  vec2 lines = clamp(1.0 - abs(fract(at + 0.5) - 0.5) / width, 0.0, 1.0) * (1.0 - smoothstep(0.1, 0.4, width));
  float fade = fading ? 1.0 - smoothstep(0.05, 0.42, length(share - 0.5)) : 1.0;
  pixel = vec4(ink.rgb, (wash + ink.a * max(lines.x, lines.y)) * fade);
}`;

/** The twelve edges of a box, as 24 ends of lines. */
export const FRAME_VERTEX = `${CAMERA}
uniform vec3 corner, extent;

void main() {
  vec3 axis = vec3(equal(ivec3(gl_VertexID >> 3), ivec3(0, 1, 2))), bits = vec3(ivec3(gl_VertexID) >> ivec3(0, 1, 2) & 1);
  gl_Position = clip(corner + extent * (bits.x * axis + bits.y * axis.zxy + bits.z * axis.yzx));
}`;

export const FRAME_FRAGMENT = `
out vec4 pixel;

void main() { pixel = vec4(0.55, 0.8, 0.8, 0.2); }`;
