/** Gives WebGL's objects the numbers that OpenGL knows them by. */
export class Names {
  #next = 1;
  readonly #names = new WeakMap<object, number>();
  readonly #owned = new Map<number, object>();
  readonly #borrowed = new Map<number, object>();

  /** Names an object that Halation has made, until `release`. */
  own(object: object | null): number {
    return this.#add(this.#owned, object);
  }

  /** Names any object until `returnBorrowed`, so that the host's are not kept alive. */
  borrow(object: object | null): number {
    return this.#add(this.#borrowed, object);
  }

  /** Returns the object of a name, or null for 0. WebGL's types for objects are all empty. */
  get(name: number): object {
    return (this.#owned.get(name) ?? this.#borrowed.get(name) ?? null) as object;
  }

  isOwned(object: object | null): boolean {
    return object !== null && this.#owned.has(this.#names.get(object) ?? 0);
  }

  release(object: object | null): void {
    if (object) this.#owned.delete(this.#names.get(object) ?? 0);
  }

  returnBorrowed(): void {
    this.#borrowed.clear();
  }

  releaseAll(): void {
    this.#owned.clear();
  }

  #add(objects: Map<number, object>, object: object | null): number {
    if (!object) return 0;
    const name = this.#names.get(object) ?? this.#next++;
    this.#names.set(object, name);
    objects.set(name, object);
    return name;
  }
}
