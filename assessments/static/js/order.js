// Gives an order part buttons that move its items. Underneath, each item keeps the menu of places
// that is used without scripts, so the form reads the same either way.

customElements.define("order-list", class extends HTMLElement {
  connectedCallback() {
    this.list = this.querySelector("ol");
    this.onclick = (event) => this.press(event.target.closest("button"));
    this.addEventListener("restore", this.arrange);
    for (const element of this.querySelectorAll("select, button")) {
      element.hidden = element.matches("select");
    }
    this.arrange();
  }

  get menus() {
    return [...this.querySelectorAll("select")];
  }

  arrange() {
    const menus = this.menus.sort((a, b) => a.selectedIndex - b.selectedIndex);
    this.list.append(...menus.map((menu) => menu.closest("li")));
    this.querySelector("[data-untouched]").hidden = menus.some((menu) => menu.value);
  }

  press(button) {
    if (!button) return;
    const item = button.closest("li");
    // The neighbour is moved, not the item, so that the button keeps the focus.
    if (button.value === "up" && item.previousElementSibling) item.after(item.previousElementSibling);
    if (button.value === "down" && item.nextElementSibling) item.before(item.nextElementSibling);

    const menus = this.menus;
    menus.forEach((menu, index) => { menu.selectedIndex = index + 1; });
    if (!item) this.list.querySelector("button").focus();
    this.querySelector("[data-untouched]").hidden = true;
    this.querySelector("[role=status]").textContent = item
      ? `Now ${[...this.list.children].indexOf(item) + 1} of ${menus.length}.`
      : "Order kept.";
    menus[0].dispatchEvent(new Event("change", { bubbles: true }));
  }
});
