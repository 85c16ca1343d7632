/** Colours a grid of legend indexes on the GPU, with rounded cells and a glow. */

/** @import { Shot } from "../../link.js" */
import { COVER, Program, texture } from "../gl.js";

const UNITS = { cells: 0, palette: 1, haze: 2 };

const LOOKUP = `
uniform usampler2D cells;
uniform sampler2D palette;
out vec4 pixel;

vec4 colourAt(vec2 at) {
  if (any(lessThan(at, vec2(0))) || any(greaterThanEqual(at, vec2(textureSize(cells, 0))))) return vec4(0);
  return texelFetch(palette, ivec2(texelFetch(cells, ivec2(at), 0).r, 0), 0);
}`;

/** Averages blocks of cells into a small texture with an empty border, which SHOW blurs into the glow. */
const HAZE = `${LOOKUP}
uniform int block;

void main() {
  vec2 corner = (floor(gl_FragCoord.xy) - 1.0) * float(block);
  pixel = vec4(0);
  for (int y = 0; y < block; y++) for (int x = 0; x < block; x++) pixel += colourAt(corner + vec2(x, y));
  pixel /= float(block * block);
}`;

const SHOW = `${LOOKUP}
uniform sampler2D haze;
uniform int block;
uniform float height, zoom, glow, lines;
uniform bool rounded;
uniform vec2 origin;
uniform vec3 paper;
uniform vec4 world;

/** A cubic B-spline through the haze, from four bilinear samples. */
vec3 smoothHaze(vec2 place) {
  vec2 size = vec2(textureSize(haze, 0)), base = floor(place - 0.5), f = place - 0.5 - base, g = 1.0 - f;
  vec2 second = (4.0 + f * f * (3.0 * f - 6.0)) / 6.0, first = g * g * g / 6.0 + second;
  vec2 low = (base - 0.5 + second / first) / size, high = (base + 1.5 + f * f * f / 6.0 / (1.0 - first)) / size;
  vec3 top = mix(textureLod(haze, vec2(high.x, low.y), 0.0), textureLod(haze, low, 0.0), first.x).rgb;
  vec3 bottom = mix(textureLod(haze, high, 0.0), textureLod(haze, vec2(low.x, high.y), 0.0), first.x).rgb;
  return mix(bottom, top, first.y);
}

void main() {
  vec2 screen = vec2(gl_FragCoord.x, height - gl_FragCoord.y), at = origin + screen / zoom;
  vec2 beyond = max(world.xy - screen, screen - world.zw);
  float outside = max(beyond.x, beyond.y);
  vec3 colour = outside < 0.0 ? paper : outside < 1.0 ? mix(backdrop, vec3(0.42, 0.6, 0.62), 0.25) : backdrop;
  if (outside > 1.0) { pixel = vec4(colour, 1); return; }

  vec4 cell;
  if (!rounded) {
    vec2 near = vec2(0.25, -0.25) / zoom;
    cell = (colourAt(at + near.xx) + colourAt(at + near.xy) + colourAt(at + near.yx) + colourAt(at + near.yy)) / 4.0;
  } else {
    // Half a pixel's shift puts the gap between two cells on one whole pixel.
    vec2 within = abs(fract(at) * zoom - 0.5 * zoom + 0.5);
    float gap = max(0.5, 0.055 * zoom), radius = 0.24 * zoom;
    vec2 corner = within - (0.5 * zoom - gap - radius);
    float edge = length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - radius;
    cell = colourAt(at) * clamp(0.5 - edge, 0.0, 1.0);
    colour += lines * vec3(0.03, 0.042, 0.045) * clamp(max(within.x, within.y) - 0.5 * zoom + 1.0, 0.0, 1.0);
  }
  if (glow > 0.0) {
    vec3 light = 4.0 * smoothHaze(at / float(block) + 1.0);
    float brightest = max(max(light.r, light.g), max(light.b, 1e-4));
    vec3 hue = light / brightest;
    colour += glow * hue * hue * (1.0 - exp(-brightest));
    cell.rgb += 0.1 * cell.a * hue * (1.0 - exp(-brightest));
  }
  pixel = vec4(colour * (1.0 - cell.a) + cell.rgb, 1);
}`;

export class FlatPainter {
  #gl;
  #haze;
  #show;
  #target;
  /** @type {Shot | null} */
  #uploaded = null;
  #hazeOf = "";

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    this.#haze = new Program(gl, COVER, HAZE);
    this.#show = new Program(gl, COVER, SHOW);
    texture(gl, UNITS.cells, gl.TEXTURE_2D, gl.NEAREST);
    texture(gl, UNITS.palette, gl.TEXTURE_2D, gl.NEAREST);
    const haze = texture(gl, UNITS.haze, gl.TEXTURE_2D, gl.LINEAR);
    this.#target = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#target);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, haze, 0);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  }

  /**
   * Lengths are in device pixels: `zoom` to an element, `origin` the element at the top left, `world` its four edges.
   * @param {Shot} frame
   * @param {(readonly number[])[]} palette
   * @param {{ zoom: number, origin: number[], world: number[], rounded: boolean, glow: number, lines: number, paper: number[], backdrop: number[] }} view
   */
  paint(frame, palette, view) {
    const gl = this.#gl;
    const [width, height] = frame.picture.shape;
    const block = Math.max(1, Math.min(8, Math.round((11 * devicePixelRatio) / view.zoom)));
    const hazeOf = `${block} ${palette}`;
    gl.disable(gl.DEPTH_TEST);
    gl.disable(gl.BLEND);
    if (frame !== this.#uploaded || hazeOf !== this.#hazeOf) {
      const colours = new Uint8Array(palette.flatMap((colour, kind) => (kind ? [...colour, 255] : [0, 0, 0, 0])));
      const [across, down] = [width, height].map((side) => Math.ceil(side / block) + 2);
      gl.activeTexture(gl.TEXTURE0 + UNITS.cells);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8UI, width, height, 0, gl.RED_INTEGER, gl.UNSIGNED_BYTE, frame.data);
      gl.activeTexture(gl.TEXTURE0 + UNITS.palette);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, palette.length, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, colours);
      gl.activeTexture(gl.TEXTURE0 + UNITS.haze);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, across, down, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
      gl.bindFramebuffer(gl.FRAMEBUFFER, this.#target);
      gl.viewport(0, 0, across, down);
      this.#haze.use({ ...UNITS, block });
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      this.#uploaded = frame;
      this.#hazeOf = hazeOf;
    }
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    this.#show.use({ ...UNITS, ...view, block, height: gl.drawingBufferHeight });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
}
