// node glb.mjs FILE.glb SHARE…
// Prints JSON: the errors that Khronos's validator finds, and each node's world matrix as three.js poses each clip at
// those shares of its length.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";
import { AnimationMixer, LoopOnce, Texture } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

globalThis.self = globalThis;
const [file, ...shares] = process.argv.slice(2);
const bytes = new Uint8Array(readFileSync(file));
const report = await validator.validateBytes(bytes, { maxIssues: 0 });
const errors = report.issues.messages.filter((issue) => issue.severity === 0);

// Node cannot decode pictures, and they do not bear on a pose.
const loader = new GLTFLoader().register(() => ({ name: "no_textures", loadTexture: async () => new Texture() }));
const gltf = await loader.parseAsync(bytes.buffer, "");
const nodes = [];
gltf.scene.traverse((object) => {
  const index = gltf.parser.associations.get(object)?.nodes;
  if (index !== undefined) nodes.push([index, object]);
});

function posed(clip, time) {
  const mixer = new AnimationMixer(gltf.scene);
  const action = mixer.clipAction(clip).setLoop(LoopOnce).play();
  action.clampWhenFinished = true;
  mixer.setTime(time);
  gltf.scene.updateMatrixWorld(true);
  const worlds = nodes.map(([index, object]) => [index, [...object.matrixWorld.elements]]);
  mixer.stopAllAction();
  return { clip: clip.name, time, worlds };
}

const poses = gltf.animations.flatMap((clip) => shares.map((share) => posed(clip, share * clip.duration)));
console.log(JSON.stringify({ errors, poses }));
