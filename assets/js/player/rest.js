// A run can mount the player only once. If that was with the first steps, this brings each later Show.
import { drag } from "../drag.js";
import Player from "./player.js";

export default class Rest {
  update(data) {
    if (Player.rest?.early === data.early && Player.rest.order > data.order) return;
    Player.rest = data;
    const { player } = drag;
    if (player?.data.early === data.early) player.update(player.data, player.send);
  }

  destroy() {}
}
