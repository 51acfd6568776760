// Draws a mesh with WebGL, with no perspective, lit from over the viewer's left shoulder.

import { STRIDE } from "./mesh.js";

const VERTEX = `
attribute vec3 at; attribute vec2 looks; attribute vec4 paint;
uniform vec2 turn, tilt, scale, shift, fall; uniform float reach, isShadow;
varying lowp vec4 colour;
const vec3 SHADE = vec3(.17, .2, .27);
void main() {
  mat2 toEye = mat2(turn.x, -turn.y, turn.y, turn.x);
  vec3 seen = mix(vec3(toEye * at.xy, at.z), vec3(toEye * at.xy + fall * at.z, 0.), isShadow);
  vec2 flatly = vec2(seen.x, seen.y * tilt.y + seen.z * tilt.x);
  gl_Position = vec4((flatly + shift) * scale, (seen.y * tilt.x - seen.z * tilt.y) / reach, 1.);
  vec3 lit = mix(paint.rgb, SHADE, length(looks) * (.18 + .14 * (toEye * looks).x));
  colour = mix(vec4(lit * paint.a, paint.a), vec4(SHADE, 1.) * .14, isShadow);
}`;
const FRAGMENT = "varying lowp vec4 colour; void main() { gl_FragColor = colour; }";
const ATTRIBUTES = [["at", 3, 0], ["looks", 2, 3], ["paint", 4, 5]];

export class Renderer {
  #gl;
  #program;
  #parts = {};

  // Throws where the browser has no WebGL.
  constructor(canvas) {
    const gl = (this.#gl = canvas.getContext("webgl", { stencil: true }));
    if (!gl) throw new Error("This browser cannot show 3D.");
    this.#program = gl.createProgram();
    for (const [kind, text] of [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, FRAGMENT]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      gl.attachShader(this.#program, shader);
    }
    gl.linkProgram(this.#program);
    gl.useProgram(this.#program);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  load(mesh) {
    const gl = this.#gl;
    for (const [name, corners] of Object.entries(mesh)) {
      this.#parts[name] = { buffer: this.#parts[name]?.buffer ?? gl.createBuffer(), count: corners.length / STRIDE };
      gl.bindBuffer(gl.ARRAY_BUFFER, this.#parts[name].buffer);
      gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STATIC_DRAW);
    }
  }

  // `uniforms` are those of the vertex shader, each as a list.
  draw(uniforms) {
    const gl = this.#gl;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    for (const [name, values] of Object.entries(uniforms)) this.#set(name, values);
    // The floor's finishes come in their order. The stencil lets a shadow fall only on floor, and only once.
    gl.disable(gl.DEPTH_TEST);
    gl.enable(gl.STENCIL_TEST);
    gl.stencilFunc(gl.ALWAYS, 1, 1);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.REPLACE);
    this.#drawPart("floor");
    gl.stencilFunc(gl.EQUAL, 1, 1);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.ZERO);
    this.#drawPart("solid", 1);
    gl.disable(gl.STENCIL_TEST);
    gl.enable(gl.DEPTH_TEST);
    this.#drawPart("solid");
    gl.depthMask(false);
    this.#drawPart("glass");
  }

  #set(name, values) {
    this.#gl[`uniform${values.length}fv`](this.#gl.getUniformLocation(this.#program, name), values);
  }

  #drawPart(name, isShadow = 0) {
    const gl = this.#gl;
    this.#set("isShadow", [isShadow]);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#parts[name].buffer);
    for (const [attribute, size, offset] of ATTRIBUTES) {
      const location = gl.getAttribLocation(this.#program, attribute);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 4 * STRIDE, 4 * offset);
    }
    gl.drawArrays(gl.TRIANGLES, 0, this.#parts[name].count);
  }
}
