/** Draws a 3D world: instanced cubes for a list of cells, marched rays for a packed volume, and the guides. */

/** @import { Uniforms } from "../gl.js" */
/** @import { SolidCells } from "./cells.js" */
import { COVER, Program, texture } from "../gl.js";
import * as shaders from "./shaders.js";

const VOLUME_UNIT = 3;

export class SolidPainter {
  #gl;
  #cubes;
  #sheet;
  #frame;
  #instances;
  #buffer;
  /** Linked on first use, since most worlds never need it. @type {Program | null} */
  #rays = null;
  /** @type {SolidCells | null} */
  #uploaded = null;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    this.#cubes = new Program(gl, shaders.CUBE_VERTEX, shaders.CUBE_FRAGMENT);
    this.#sheet = new Program(gl, shaders.SHEET_VERTEX, shaders.SHEET_FRAGMENT);
    this.#frame = new Program(gl, shaders.FRAME_VERTEX, shaders.FRAME_FRAGMENT);
    texture(gl, VOLUME_UNIT, gl.TEXTURE_3D, gl.NEAREST);
    this.#instances = gl.createVertexArray();
    this.#buffer = gl.createBuffer();
    gl.bindVertexArray(this.#instances);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 0);
    gl.vertexAttribDivisor(0, 1);
    gl.bindVertexArray(null);
  }

  /**
   * @param {SolidCells} cells
   * @param {Uniforms} uniforms
   */
  cells(cells, uniforms) {
    const gl = this.#gl;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.enable(gl.DEPTH_TEST);
    gl.disable(gl.BLEND);
    if (cells !== this.#uploaded) this.#upload(cells);
    if (cells.listed) {
      this.#cubes.use(uniforms);
      gl.bindVertexArray(this.#instances);
      gl.drawArraysInstanced(gl.TRIANGLES, 0, 18, cells.instances.length / 4);
      gl.bindVertexArray(null);
    } else {
      this.#rays ??= new Program(gl, COVER, shaders.VOLUME_FRAGMENT);
      this.#rays.use({ ...uniforms, volume: VOLUME_UNIT, screen: [gl.drawingBufferWidth, gl.drawingBufferHeight] });
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    }
  }

  /** @param {Uniforms} uniforms */
  sheet(uniforms) {
    this.#guide(this.#sheet, uniforms, this.#gl.TRIANGLE_STRIP, 4);
  }

  /** @param {Uniforms} uniforms */
  box(uniforms) {
    this.#guide(this.#frame, uniforms, this.#gl.LINES, 24);
  }

  /**
   * @param {Program} program
   * @param {Uniforms} uniforms
   * @param {number} mode
   * @param {number} vertices
   */
  #guide(program, uniforms, mode, vertices) {
    const gl = this.#gl;
    gl.enable(gl.BLEND);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    gl.depthMask(false);
    program.use(uniforms);
    gl.drawArrays(mode, 0, vertices);
    gl.depthMask(true);
  }

  /** @param {SolidCells} cells */
  #upload(cells) {
    const gl = this.#gl;
    this.#uploaded = cells;
    if (cells.listed) {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
      gl.bufferData(gl.ARRAY_BUFFER, cells.instances, gl.DYNAMIC_DRAW);
      return;
    }
    const [width, height, depth] = cells.frame.picture.shape;
    const bytes = new Uint8Array(cells.volume.buffer, cells.volume.byteOffset, cells.volume.byteLength);
    gl.activeTexture(gl.TEXTURE0 + VOLUME_UNIT);
    gl.texImage3D(
      gl.TEXTURE_3D,
      0,
      gl.RGBA8UI,
      Math.ceil(width / 8),
      height,
      depth,
      0,
      gl.RGBA_INTEGER,
      gl.UNSIGNED_BYTE,
      bytes,
    );
  }
}
