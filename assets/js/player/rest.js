// A run can mount the player only once. If that was with the first steps, this brings the whole Show.
import { drag } from "../drag.js";
import Player from "./player.js";

export default class Rest {
  update(data) {
    Player.rest = data;
    const { player } = drag;
    if (player?.data.early === data.early) player.update(player.data, player.send);
  }

  destroy() {}
}
