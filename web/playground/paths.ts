// Paths among the user's files. They have no leading "/", and a folder's path is "" or ends in "/".

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function stemOf(path: string): string {
  return nameOf(path).replace(/\.[^.]*$/, "");
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** Resolves a path as a preset in `folder` writes it. */
export function resolved(folder: string, relative: string): string {
  const names: string[] = [];
  for (const name of (folder + relative).split(/[/\\]/)) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names.join("/");
}

export function isPreset(path: string): boolean {
  return /\.slangp$/i.test(path);
}

/** Returns whether a file is a preset, a shader or an include. */
export function isSource(path: string): boolean {
  return /\.(slangp?|inc|h|params)$/i.test(path);
}

export function isTexture(path: string): boolean {
  return /\.(png|jpe?g|tga|bmp)$/i.test(path);
}

/** A shader counts as a preset if it was opened on its own, and so is at the top of its project. */
export function isListed(pathInProject: string): boolean {
  return /\.slangp$|^[^/]*\.slang$/i.test(pathInProject);
}
