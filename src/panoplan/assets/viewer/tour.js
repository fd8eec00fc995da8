// The page of an exported room or plan.

import { byId, html } from "./dom.js";
import { PhotoView } from "./photo.js";
import { SolidView } from "./solid.js";
import { around } from "./walls.js";

const { rooms, cameras, units } = JSON.parse(byId("scene").textContent);
const [photo, solid] = [new PhotoView(byId("photo")), new SolidView(byId("solid"))];

function standAt(camera) {
  const room = around(rooms[camera.room], camera.position);
  photo.frame(room, camera.heading);
  photo.setImage(camera.image);
  photo.show(room, units);
}

for (const camera of cameras) {
  camera.image = html("img", { src: camera.photo });
  await camera.image.decode();
}
byId("cameras").append(...cameras.map((camera) => html("option", {}, camera.name)));
byId("cameras").hidden = cameras.length < 2;
byId("cameras").addEventListener("change", (event) => standAt(cameras[event.target.selectedIndex]));
byId("photo").hidden = !cameras.length;
if (cameras.length) standAt(cameras[0]);
solid.fit(rooms);
solid.show(rooms, cameras);
document.body.dataset.ready = "";
