// WebGL that paints triangles in one colour, or with a level photo thrown on them from where it was taken.

const VERTEX = `#version 300 es
in vec3 corner;
out vec3 place;
uniform vec3 eye;
uniform mat3 toEye;
uniform vec2 lens;
void main() {
  place = corner;
  vec3 seen = toEye * (corner - eye);
  gl_Position = vec4(seen.xy * lens, seen.z - 0.1, seen.z);
}`;

// The depth is the distance from the eye, pushed back a little by the distance from the camera and by the layer. So of
// the photos that cover one wall, the nearest wins, except straight below it, where it shows its own tripod.
const FRAGMENT = `#version 300 es
precision highp float;
in vec3 place;
out vec4 paint;
uniform vec3 eye, camera;
uniform vec4 colour;
uniform float layer, far;
uniform sampler2D photo;
void main() {
  vec3 ray = place - camera;
  vec2 at = 0.5 + vec2(atan(ray.x, ray.y) / 6.2831853, -atan(ray.z, length(ray.xy)) / 3.1415927);
  paint = colour.a > 0.0 ? colour : textureLod(photo, at, 0.0);
  float away = length(ray) + (length(ray.xy) < -0.5 * ray.z ? 3.0 : 0.0);
  float back = colour.a > 0.0 ? layer : away / (away + 5.0);
  gl_FragDepth = distance(place, eye) / far + 0.0005 * back;
}`;

export class Projector {
  constructor(gl) {
    this.gl = gl;
    const program = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, FRAGMENT]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.bindAttribLocation(program, 0, "corner");
    gl.linkProgram(program);
    gl.useProgram(program);
    const names = ["eye", "toEye", "lens", "camera", "colour", "layer", "far"];
    this.uniforms = Object.fromEntries(names.map((name) => [name, gl.getUniformLocation(program, name)]));
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.CULL_FACE);
    this.textures = new Map();
    this.textureOf(new ImageData(1, 1));
  }

  /** Clears the picture. `axes` are the eye's unit vectors: right, up and forward. */
  begin(eye, axes, lens, far) {
    const { gl, uniforms } = this;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniform3fv(uniforms.eye, eye);
    gl.uniformMatrix3fv(uniforms.toEye, true, axes.flat());
    gl.uniform2fv(uniforms.lens, lens);
    gl.uniform1f(uniforms.far, far);
  }

  /** `colour` is "#rrggbb". Layer 1 lies under the photos, and -1 over them. */
  fill(triangles, colour, layer) {
    const channels = colour.match(/\w\w/g).map((pair) => parseInt(pair, 16) / 255);
    this.gl.uniform1f(this.uniforms.layer, layer);
    this.draw(triangles, [...channels, 1]);
  }

  project(triangles, image, position) {
    this.gl.bindTexture(this.gl.TEXTURE_2D, this.textureOf(image));
    this.gl.uniform3fv(this.uniforms.camera, position);
    this.draw(triangles, [0, 0, 0, 0]);
  }

  draw(triangles, colour) {
    const { gl } = this;
    gl.uniform4fv(this.uniforms.colour, colour);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(triangles), gl.STREAM_DRAW);
    gl.drawArrays(gl.TRIANGLES, 0, triangles.length / 3);
  }

  textureOf(image) {
    const { gl, textures } = this;
    if (!textures.has(image)) {
      textures.set(image, gl.createTexture());
      gl.bindTexture(gl.TEXTURE_2D, textures.get(image));
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    }
    return textures.get(image);
  }

  forget(image) {
    this.gl.deleteTexture(this.textures.get(image) ?? null);
    this.textures.delete(image);
  }
}
