// A WebGL canvas with one program, which draws triangles through a lens.

import { fitCanvas, html } from "../viewer/dom.js";

const COMMON = `#version 300 es
precision highp float;
uniform vec3 eye;
uniform mat3 axes;
uniform vec2 focal, centre;
uniform float near;
vec4 projected(vec3 place) {
  vec3 seen = (place - eye) * axes;
  return vec4(seen.xy * focal + centre * seen.z, seen.z - 2.0 * near, seen.z);
}
`;

export class Painter {
  /** Without WebGL 2 it says so in the canvas's place, and has no `gl`. */
  constructor(canvas, vertex, fragment, settings) {
    const gl = (this.gl = canvas.getContext("webgl2", settings));
    if (!gl) return void canvas.after(html("p", { class: "absent" }, "This view needs WebGL 2, which is off in this browser."));
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => location.reload()); // the address keeps the place
    this.program = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, COMMON + source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    gl.useProgram(this.program);
    gl.enable(gl.CULL_FACE);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    this.locations = {};
  }

  /** Each attribute is a list of three numbers a corner. */
  shape(...attributes) {
    const { gl } = this;
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    attributes.forEach((values, index) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(values), gl.STATIC_DRAW);
      gl.enableVertexAttribArray(index);
      gl.vertexAttribPointer(index, 3, gl.FLOAT, false, 0, 0);
    });
    return { array, count: attributes[0].length / 3 };
  }

  texture(image) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    return texture;
  }

  bind(name, texture, unit = 0) {
    this.gl.activeTexture(this.gl.TEXTURE0 + unit);
    this.gl.bindTexture(this.gl.TEXTURE_2D, texture);
    this.gl.uniform1i(this.locationOf(name), unit);
  }

  /** Numbers, vectors, and matrices column by column. */
  set(uniforms) {
    for (const [name, value] of Object.entries(uniforms)) {
      const values = [value].flat(2);
      if (values.length === 9) this.gl.uniformMatrix3fv(this.locationOf(name), false, values);
      else this.gl[`uniform${values.length}fv`](this.locationOf(name), values);
    }
  }

  begin({ eye, axes, focal, size: [width, height], centre: [x, y] }, near) {
    const { gl } = this;
    fitCanvas(gl.canvas, Math.min(devicePixelRatio, 2));
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.set({ eye, axes, near, focal: [(2 * focal) / width, (2 * focal) / height], centre: [(2 * x) / width - 1, 1 - (2 * y) / height] });
  }

  draw({ array, count }) {
    this.gl.bindVertexArray(array);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, count);
  }

  locationOf(name) {
    return (this.locations[name] ??= this.gl.getUniformLocation(this.program, name));
  }
}
