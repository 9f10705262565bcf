// The one drag under way, of a number on the drawing or of a handle in a figure.
//
// Each move is a `{drawing}` or an `{action}`. The server previews it (runtime/dragging.py), one
// request at a time, and only the release changes the work, so a drag is one step of the undo.

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LAGGING_MS = 500;
const PATIENCE_MS = 3000;

class Drag {
  /** The widgets on the page, which enter themselves here. */
  editor = null;
  player = null;

  /** The latest move and the latest answer, from the first move until the scene's own Show is back. */
  latest = null;
  answer = null;
  held = false;
  /** Whether an answer has yet come for the move that the hand was then on. */
  abreast = false;
  /** Answers to requests of an earlier generation are dropped. */
  generation = 0;
  /** The player's data when a released action was sent, until Python has answered it. */
  landing = null;
  waiting = [];

  move(move) {
    if (this.held && JSON.stringify(move) === JSON.stringify(this.latest)) return;
    if (!this.held) this.player?.hold();
    Object.assign(this, { latest: move, held: true, abreast: this.held && this.abreast });
    this.lag ??= setTimeout(() => this.player?.element.classList.add("lagging"), LAGGING_MS);
    this.ask();
  }

  holds(action) {
    return this.held && this.latest.action?.name === action;
  }

  /** `commit` makes the last move last. An action has only to be sent. */
  release(commit) {
    if (!this.held) return;
    const { action } = this.latest;
    this.held = false;
    this.afterLanding(commit ?? (() => {
      this.landing = this.player?.data;
      this.player?.act(action.name, action);
    }));
  }

  /** Forget a drag that is still held, and show the scene as it was. */
  cancel() {
    if (!this.held) return;
    this.end();
    this.player?.update(this.player.data, this.player.send);
  }

  /** A widget has gone from the page. */
  leave(widget) {
    if (widget === this.editor) this.editor = null;
    else if (widget === this.player) this.player = null;
    else return;
    this.end();
  }

  end() {
    const { latest } = this;
    Object.assign(this, { latest: null, answer: null, asked: null, held: false, generation: this.generation + 1 });
    this.caughtUp();
    if (latest) this.editor?.render();
  }

  /** An edit made now would be lost under the drawing that a released action is about to bring. */
  afterLanding(task) {
    if (!this.landing) return task();
    this.waiting.push(task);
    this.patience ??= setTimeout(() => this.landed(), PATIENCE_MS);
  }

  landed() {
    clearTimeout(this.patience);
    Object.assign(this, { landing: null, patience: null });
    for (const task of this.waiting.splice(0)) this.afterLanding(task);
  }

  /** Told of all that Python sends the player. Says whether its Show is older than the screen. */
  overtakes(data, before) {
    if (!before || data.session !== before.session || data.opening !== before.opening) {
      this.waiting = [];
      this.landed();
      this.end();
      return false;
    }
    if (this.landing && data.answers !== this.landing.answers) this.landed();
    if (data.show !== before.show || data.revision !== before.revision) {
      Object.assign(this, { asked: null, generation: this.generation + 1 });
    }
    if (this.held) this.ask();
    if (this.held || this.landing || this.editor?.draft.isAhead(data.revision)) return true;
    this.end();
    return false;
  }

  async ask() {
    const { player, latest: move, generation } = this;
    if (this.asking || !move || move === this.asked || !player?.data?.channel) return;
    // A new drag starts from the scene that the last edit made, so Python must have that first.
    if (this.held && (this.landing || this.editor?.draft.isAhead(player.data.revision))) return;
    Object.assign(this, { asking: true, asked: move });
    const action = move.action && { ...move.action, step: player.clock.step };
    const body = JSON.stringify({ revision: player.data.revision, drawing: move.drawing, action });
    const answer = await fetch(player.data.channel, { method: "POST", body })
      .then((response) => (response.ok ? response.json() : null)).catch(() => null);
    this.asking = false;
    if (answer && generation === this.generation && (this.held || move === this.latest)) this.show(answer, move);
    this.ask();
  }

  show(answer, move) {
    // A refusal has no panels, and would take the handle from under the hand. It waits for the release.
    if (!Object.keys(answer.show.panels).length) return;
    this.answer = answer;
    this.abreast ||= move === this.latest;
    this.caughtUp();
    this.player.preview(answer.show);
  }

  caughtUp() {
    clearTimeout(this.lag);
    this.lag = null;
    this.player?.element.classList.remove("lagging");
  }
}

export const drag = new Drag();
