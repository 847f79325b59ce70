/**
 * Makes a double click on a button one click. When the first click's change is quick, the second would repeat it, or
 * press whatever has taken the button's place. Paging, choosing and copying buttons are of other classes.
 */
export function ignoreSecondClicks() {
  function ignore(event: MouseEvent) {
    if (event.detail < 2 || !(event.target as Element).closest('.button')) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener('click', ignore, { capture: true });
}
