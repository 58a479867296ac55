// What a person does on the page, by the mouse, the keyboard and the words on screen.

import { join } from "node:path";

/** @typedef {{ x: number, y: number }} Point */

export class User {
  /**
   * @param {import("playwright-core").Page} page
   * @param {string} screenshots a folder
   */
  constructor(page, screenshots) {
    this.page = page;
    this.screenshots = screenshots;
    this.board = page.locator(".board canvas");
  }

  /** Waits until the engine has answered and the answer is painted. */
  async settle() {
    await this.page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  /**
   * @param {string | RegExp} text
   * @param {string} within a selector
   */
  async see(text, within = ".verdict") {
    await this.page.locator(within).filter({ hasText: text }).first().waitFor();
  }

  /** @param {string} name */
  async look(name) {
    await this.page.screenshot({ path: join(this.screenshots, `${name}.png`) });
  }

  /** @param {string} name */
  async click(name) {
    await this.page.getByRole("button", { name, exact: true }).last().click();
    await this.settle();
  }

  /** @param {string} name */
  async open(name) {
    await this.page.locator(".card").filter({ hasText: name }).click();
    await this.see(name, "h1");
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settle();
  }

  /** What is drawn on the board. */
  async picture() {
    await this.settle();
    return this.board.evaluate((canvas) => canvas.toDataURL());
  }

  /**
   * The middle of a tile, on screen.
   * @param {Point} tile
   */
  async tile({ x, y }) {
    await this.settle();
    const box = await this.board.boundingBox();
    const side = box.width / Number(await this.board.getAttribute("data-width"));
    return { x: box.x + (x + 0.5) * side, y: box.y + (y + 0.5) * side };
  }

  /**
   * @param {Point} from on screen
   * @param {Point} to on screen
   */
  async drag(from, to) {
    const { mouse } = this.page;
    await mouse.move(from.x, from.y);
    await mouse.down();
    await mouse.move(to.x, to.y, { steps: 3 });
    await mouse.up();
    await this.settle();
  }

  /**
   * @param {Point} from
   * @param {Point} to
   */
  async dragTile(from, to = from) {
    await this.drag(await this.tile(from), await this.tile(to));
  }

  /**
   * Moves the board's cursor with the arrow keys.
   * @param {Point} from
   * @param {Point} to
   */
  async walk(from, to) {
    const steps = (/** @type {number} */ count, /** @type {string[]} */ keys) =>
      Array(Math.abs(count)).fill(keys[Number(count > 0)]);
    await this.press(
      ...steps(to.x - from.x, ["ArrowLeft", "ArrowRight"]),
      ...steps(to.y - from.y, ["ArrowUp", "ArrowDown"]),
    );
  }
}
