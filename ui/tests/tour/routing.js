export async function prepare() {}

export async function walk() {}
