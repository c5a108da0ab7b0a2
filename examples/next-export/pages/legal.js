export default function Legal() {
  return <main>A page of the Pages Router.</main>
}
