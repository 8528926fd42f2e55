import { lazy, wordSet } from '../matching.ts';

// The words are in lower case, and are stems where a language inflects them. English is in names.ts.

const PASSWORD_IN_LATIN =
  'passwort|passwört|kennwort|kennwört|contraseña|contrasena|contrasenya|senha|palavra-passe|mot de passe|mots de passe|mdp|phrase secrète|phrase de passe|frase secreta|frase de paso|wachtwoord|lösenord|passord|adgangskode|kodeord|salasan|salalause|lösenfras|passwordnya|passwordet|hasło|hasła|hasłem|haslo|heslo|hesla|heslem|geslo|lozink|jelszó|jelszav|parol|şifre|Şifre|sifre|kata sandi|sandinya|kata laluan|mật khẩu|mat khau|slaptažod|nenosiri';
const PASSWORD_IN_OTHER_SCRIPTS =
  'парол|кодовая фраза|лозинк|κωδικ|συνθηματικ|סיסמ|كلمة المرور|كلمة مرور|كلمة السر|كلمة سر|رمز عبور|گذرواژه|پسورد|پاس ورڈ|पासवर्ड|পাসওয়ার্ড|கடவுச்சொல்|รหัสผ่าน|密码|密碼|口令|助记词|パスワード|パスフレーズ|暗証番号|合言葉|비밀번호|비번|암호(?!화)|패스워드';
const KEY_IN_LATIN =
  'schlüssel|schluessel|geheimnis|zugangsdaten|clave|llave|chave|chiave|clé|clef|jeton|segredo|segreto|credencia|credenzial|identifiants|sleutel|nyckel|nøkkel|nøgle|avain|klucz|klíč|kľúč|kulcs|cheia|anahtar|kunci|khóa|khoá';
const KEY_IN_OTHER_SCRIPTS =
  '(?<![а-я])ключ|токен|секрет|κλειδί|מפתח|טוקן|مفتاح|رمز|توكن|کلید|توکن|कुंजी|टोकन|টোকেন|คีย์|โทเค็น|密钥|秘钥|密鑰|金鑰|令牌|權杖|凭证|憑證|キー(?!ボード|ワード)|トークン|シークレット|鍵|認証情報|(?<!쿠)키(?!보드|워드)|토큰|시크릿';

/** For the sweep, which finds other scripts by their characters. */
export const WORDS_IN_LATIN = `${PASSWORD_IN_LATIN}|${KEY_IN_LATIN}`;
export const OTHER_SCRIPT = /[\u0370-\u0e7f\u3040-\ud7a3]/;

const PASSWORD = `${PASSWORD_IN_LATIN}|${PASSWORD_IN_OTHER_SCRIPTS}`;
const passwordWord = lazy(() => new RegExp(PASSWORD, 'i'));

/** Matches a word for a password, as its first group, or for a key. */
export const foreignWords = lazy(() => new RegExp(`(${PASSWORD})|${KEY_IN_LATIN}|${KEY_IN_OTHER_SCRIPTS}`, 'gi'));

/** Whether `text` holds the word for a password of a language other than English. */
export function hasForeignPasswordWord(text: string): boolean {
  return passwordWord().test(text);
}

export const grammar = lazy(() => ({
  /** Words that say "is", "to" or "now" before a value. */
  links: wordSet(
    `is was be from to as now still just use using try it's its ist lautet war auf jetzt es era sería ahora a por é será agora
    para est c'est était sera maintenant par è ora op wordt är er till til on oli jest na je este la adalah jadi menjadi
    yaitu là thành ay это теперь на будет був це είναι הוא היא هي هو است`,
  ),
  /** Words that say "as" or "is" between a value and the word that follows it. */
  pointers: wordSet('is as for als ist como es é comme est come è som jako как это olarak sebagai làm là'),
  /** Words before the name of an account, a machine or another thing that a password belongs to. */
  owners: wordSet(
    `for of in at on by user username account login role host server database db branch commit ticket issue version since seit depuis desde für
    von im bei benutzer nutzer de del du des pour dans sur usuario usuário utilisateur utente di do da voor van gebruiker
    för dla użytkownika untuk cho của для от в пользователя пользователь логин`,
  ),
  /** Small words that a sentence has and a passphrase seldom does. */
  fillers: wordSet(
    `the a an is are be been was to of or and not must your you for with in at no on by as it its this that from when
    too but if so has have should will can we our never always only still please enter der die das ein eine nicht ist
    und zu mit für muss noch el la los las un una de en que por con para es muy le les du et pas est une dans trop il
    di che non per um uma não em het een niet van`,
  ),
}));
